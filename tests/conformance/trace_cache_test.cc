// A trace cache gives what its body would give, and runs the body as seldom as it can.
#include <atomic>
#include <future>
#include <thread>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

using Key = std::function<void(tl_trace_call* call)>;

// A host function of one output, behind a cache.
class Cached {
 public:
  explicit Cached(Model model, tl_trace_cache_options options = {}) : model_(std::move(model)) {
    options.struct_size = sizeof(options);
    Check(tl_trace_cache_new(&options, &cache_));
  }
  Cached(const Cached&) = delete;
  Cached& operator=(const Cached&) = delete;
  ~Cached() { tl_trace_cache_release(cache_); }

  // `key` adds what comes before the inputs.
  Tensor operator()(tl_context* ctx, const Tensors& inputs, const Key& key = nullptr) {
    tl_trace_call* call = nullptr;
    Check(tl_trace_call_new(&call));
    const std::unique_ptr<tl_trace_call, void (*)(tl_trace_call*)> owner(call,
                                                                         tl_trace_call_release);
    if (key) key(call);
    for (const Tensor& input : inputs) Check(tl_trace_call_add_tensor(call, input));
    tl_tensor* output = nullptr;
    Check(tl_trace_cache_call(cache_, ctx, call, RunBody, this, &output, 1));
    return Tensor(output);
  }

  tl_trace_cache* cache() const { return cache_; }
  int64_t traces() const { return tl_trace_cache_trace_count(cache_); }
  int runs() const { return runs_; }
  std::string Explain() const { return tl_text_data(New<tl_text>(tl_trace_cache_explain, cache_)); }
  std::string TakeWarning() const {
    const Handle<tl_text> text = New<tl_text>(tl_trace_cache_take_warning, cache_);
    return text ? tl_text_data(text) : "";
  }

 private:
  static tl_status* RunBody(void* self, tl_context* pool, tl_tensor* const* inputs, size_t count,
                            tl_tensor** outputs, size_t) {
    return Catch([&] {
      auto& cached = *static_cast<Cached*>(self);
      ++cached.runs_;
      Tensors given;
      for (size_t i = 0; i < count; ++i) given.push_back(Retain(inputs[i]));
      outputs[0] = tl_tensor_retain(cached.model_(tl_context_parent(pool), given)[0]);
      Check(tl_pool_adopt(pool, outputs[0]));
    });
  }

  Model model_;
  tl_trace_cache* cache_ = nullptr;
  std::atomic<int> runs_{0};
};

Key Identity(uint64_t identity) {
  return [=](tl_trace_call* call) { Check(tl_trace_call_add_identity(call, identity)); };
}

Key Int(int64_t value) {
  return [=](tl_trace_call* call) { Check(tl_trace_call_add_int(call, value)); };
}

Key Float(double value) {
  return [=](tl_trace_call* call) { Check(tl_trace_call_add_float(call, value)); };
}

Tensors Negate(tl_context* ctx, const Tensors& in) { return {Do(tl_neg, ctx, in[0])}; }

bool IsPositive(tl_context* ctx, const Tensor& x) {
  bool taken = false;
  Check(tl_trace_branch(ctx, Do(tl_greater, ctx, x, Scalar(0)), &taken));
  return taken;
}

TEST_P(BackendTest, EachCallableHasItsOwnTrace) {
  struct Callable {
    decltype(&tl_relu) apply;
    uint64_t identity = tl_identity_new();
  };
  const Callable relu{tl_relu}, gelu{tl_gelu}, none{tl_identity}, other_relu{tl_relu};
  const Callable* current = nullptr;
  Cached f(
      [&](tl_context* ctx, const Tensors& in) { return Tensors{Do(current->apply, ctx, in[0])}; });
  const auto check = [&](const Callable& callable, double x, double expected, int64_t traces) {
    current = &callable;
    EXPECT_TRUE(Holds(f(eager_, {Scalar(x)}, Identity(callable.identity)), {expected}, 1e-12));
    EXPECT_EQ(f.traces(), traces);
    EXPECT_EQ(f.runs(), traces);
  };
  check(relu, -1, 0, 1);
  check(gelu, -1, -0.15865525393145707, 2);
  check(relu, 5, 5, 2);
  check(none, -3, -3, 3);
  check(other_relu, 2, 2, 4);
  check(other_relu, -2, 0, 4);
}

TEST_P(BackendTest, ForgettingAnIdentityFreesOnlyItsTraces) {
  Cached f([](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_add, ctx, in[0], Filled(TL_FLOAT64, {1000}, 1))};
  });
  const uint64_t dead = tl_identity_new(), alive = tl_identity_new();
  f(eager_, {Scalar(1)}, Identity(alive));
  const int64_t bytes = tl_live_bytes();
  f(eager_, {Scalar(1)}, Identity(dead));
  EXPECT_GE(tl_live_bytes(), bytes + 8000);
  Check(tl_trace_cache_forget(f.cache(), dead));
  EXPECT_EQ(tl_live_bytes(), bytes);
  EXPECT_GT(tl_identity_new(), alive);
  f(eager_, {Scalar(1)}, Identity(alive));
  EXPECT_EQ(f.runs(), 2);
}

TEST_P(BackendTest, KeysAreTypedAndStructured) {
  const auto text = [](const std::string& value) -> Key {
    return [=](tl_trace_call* call) {
      Check(tl_trace_call_add_string(call, value.data(), value.size()));
    };
  };
  const auto group = [](uint16_t tag, size_t count) -> Key {
    return [=](tl_trace_call* call) { Check(tl_trace_call_add_group(call, tag, count)); };
  };
  const std::vector<Key> keys = {
      nullptr,
      Int(1),
      Float(1),
      Identity(1),
      Float(0.0),
      Float(-0.0),
      Float(kNan),
      text(""),
      text("a"),
      text({"a\0", 2}),
      group(0, 1),
      group(0, 2),
      group(1, 2),
      [](tl_trace_call* call) { Check(tl_trace_call_add_bool(call, true)); },
      [](tl_trace_call* call) { Check(tl_trace_call_add_name(call, "a", 1)); }};
  double current = 0;
  Cached f([&](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_add, ctx, in[0], Scalar(current))};
  });
  for (const double x : {100, 200}) {
    for (size_t i = 0; i < keys.size(); ++i) {
      current = i;
      EXPECT_TRUE(Holds(f(eager_, {Scalar(x), Scalar(0)}, keys[i]), {x + i}));
    }
  }
  EXPECT_EQ(f.runs(), keys.size());
}

TEST_P(BackendTest, TheBackendAndNoGradArePartOfTheKey) {
  Cached f(Negate);
  for (int round = 0; round < 2; ++round) {
    for (const char* name : Backends()) {
      Check(tl_set_default_backend(name));
      f(eager_, {Scalar(1)});
    }
    f(New<tl_context>(tl_no_grad_new, eager_), {Scalar(1)});
  }
  EXPECT_EQ(f.runs(), Backends().size() + 1);
}

TEST_P(BackendTest, AnInputIsNotConfusedWithItsRepeatOrWithAConstant) {
  const Tensor a = Scalar(1), b = Scalar(2);
  Cached f([&](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_add, ctx, Do(tl_sub, ctx, in[0], in[1]), a)};
  });
  EXPECT_TRUE(Holds(f(eager_, {a, a}), {1}));
  EXPECT_TRUE(Holds(f(eager_, {a, b}), {0}));
  EXPECT_TRUE(Holds(f(eager_, {b, b}), {1}));
  EXPECT_TRUE(Holds(f(eager_, {b, a}), {2}));
  EXPECT_EQ(f.runs(), 2);
}

TEST_P(BackendTest, EachPathIsTracedOnceAndItsWritesHappenOnce) {
  const Variable calls = NewVariable(eager_, Scalar(0));
  Cached f([&](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_add_variable(ctx, calls, Scalar(1)));
    return IsPositive(ctx, in[0]) ? Tensors{Do(tl_square, ctx, in[0])} : Negate(ctx, in);
  });
  for (const double x : {2, -3, 4, 5, -6, -7}) {
    EXPECT_TRUE(Holds(f(eager_, {Scalar(x)}), {x > 0 ? x * x : -x}));
    const Unary call = [&](tl_context* ctx, const Tensor& y) { return f(ctx, {y}); };
    EXPECT_TRUE(Holds(Derivative(eager_, call, Scalar(x)), {x > 0 ? 2 * x : -1}));
  }
  EXPECT_EQ(f.runs(), 2);
  EXPECT_TRUE(Holds(Do(tl_read_variable, eager_, calls), {12}));
}

TEST_P(BackendTest, TooManyPathsAreABreak) {
  const Model count_down = [](tl_context* ctx, Tensors in) {
    while (IsPositive(ctx, in[0])) in[0] = Do(tl_sub, ctx, in[0], Scalar(1));
    return in;
  };
  Cached f(count_down, {.max_paths = 3});
  for (int i = 0; i < 6; ++i) EXPECT_TRUE(Holds(f(eager_, {Scalar(i + 0.5)}), {-0.5}));
  EXPECT_EQ(f.traces(), 3);
  EXPECT_TRUE(Contains(f.TakeWarning(), {"more than 3 paths"}));
}

TEST_P(BackendTest, ABreakWarnsOnceAndThatKeyRunsEagerly) {
  const Model reads = [](tl_context* ctx, const Tensors& in) {
    Check(tl_trace_break(ctx, "it reads its input"));
    return Tensors{Scalar(Item(in[0]) + 1)};
  };
  Cached f(reads, {.name = "reads"});
  for (const double x : {1, 2, 3}) EXPECT_TRUE(Holds(f(eager_, {Scalar(x)}), {x + 1}));
  EXPECT_EQ(f.traces(), 0);
  EXPECT_EQ(f.TakeWarning(), "reads runs eagerly: it reads its input");
  EXPECT_EQ(f.TakeWarning(), "");
  Cached strict(reads, {.fullgraph = true});
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"fullgraph", "it reads its input"},
                    [&] { strict(eager_, {Scalar(1)}); }));
}

TEST_P(BackendTest, AShapeThatDependsOnValuesIsABreak) {
  Cached f([](tl_context* ctx, const Tensors& in) {
    const Tensor shaped = Do(tl_reshape_dynamic, ctx, F64({1, 2, 3, 4}), in[0]);
    return Tensors{Scalar(DimsOf(shaped)[0])};
  });
  for (const double rows : {1, 2, 4}) {
    EXPECT_TRUE(Holds(f(eager_, {Make(TL_INT64, {2}, {rows, 4 / rows})}), {rows}));
  }
  EXPECT_TRUE(Contains(f.TakeWarning(), {"Reshape", "depends on a tensor's values"}));
}

TEST_P(BackendTest, AFailedCallLeavesNoEntryAndHasItsEffectsOnce) {
  const Variable calls = NewVariable(eager_, Scalar(0));
  Cached f([&](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_add_variable(ctx, calls, Scalar(1)));
    return Tensors{Do(tl_check_numerics, ctx, in[0], "the input")};
  });
  const auto fail = [&] { f(eager_, {Scalar(kNan)}); };
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"the input"}, fail));
  EXPECT_EQ(tl_trace_cache_size(f.cache()), 0);
  for (const double x : {1, 2}) EXPECT_TRUE(Holds(f(eager_, {Scalar(x)}), {x}));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"the input"}, fail));
  EXPECT_EQ(f.traces(), 1);
  EXPECT_TRUE(Holds(Do(tl_read_variable, eager_, calls), {4}));
}

TEST_P(BackendTest, AThreadThatFindsARecordingUnderWayRunsEagerly) {
  std::promise<void> recording, may_finish;
  Cached f([&](tl_context* ctx, const Tensors& in) {
    if (tl_context_is_recording(ctx)) {
      recording.set_value();
      may_finish.get_future().wait();
    }
    return Negate(ctx, in);
  });
  std::thread recorder([&] { f(eager_, {Scalar(1)}); });
  recording.get_future().wait();
  EXPECT_TRUE(Holds(f(eager_, {Scalar(2)}), {-2}));
  may_finish.set_value();
  recorder.join();
  EXPECT_TRUE(Holds(f(eager_, {Scalar(3)}), {-3}));
  EXPECT_EQ(f.runs(), 2);
}

TEST_P(BackendTest, ThreadsThatMissOnOneKeyTraceItOnce) {
  Cached f(Negate);
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t) {
    threads.emplace_back([&, x = t + 1.0] {
      for (int i = 0; i < 100; ++i) EXPECT_TRUE(Holds(f(eager_, {Scalar(x)}, Int(i % 3)), {-x}));
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(f.traces(), 3);
}

TEST_P(BackendTest, KeysThatKeepChangingWarnOnceAndTheCacheIsBounded) {
  const char* const names[] = {"step"};
  Cached f(Negate, {.parameter_names = names, .num_parameter_names = 1, .max_traces = 4});
  for (int step = 0; step < 1000; ++step) {
    EXPECT_TRUE(Holds(f(eager_, {Scalar(1)}, Int(step)), {-1}));
    ASSERT_LE(tl_trace_cache_size(f.cache()), 4);
  }
  EXPECT_LT(f.traces(), 100);
  EXPECT_TRUE(Contains(f.TakeWarning(), {"argument step changed from 2 to 3", "as a tensor"}));
  EXPECT_EQ(f.TakeWarning(), "");
}

TEST_P(BackendTest, ExplanationsSayWhatChangedAndWhatToDo) {
  Cached f(Negate);
  f(eager_, {F32({1})}, Float(1));
  f(eager_, {F32({1, 2})}, Float(1));
  f(eager_, {F32({1, 2})}, Float(0.5));
  EXPECT_TRUE(Contains(f.Explain(), {"argument 1 changed from float32[1] to float32[2]", "pad",
                                     "argument 0 changed from 1.0 to 0.5"}));
}

TEST_P(BackendTest, InATraceOrARecordingTheBodyJustRuns) {
  Cached inner(Negate);
  const Model model = [&](tl_context* ctx, const Tensors& in) { return Tensors{inner(ctx, in)}; };
  EXPECT_EQ(OpTypes(Trace(backend(), model, {Scalar(0)})), std::vector<std::string>{"Neg"});
  Cached outer(model);
  for (const double x : {1, 2}) EXPECT_TRUE(Holds(outer(eager_, {Scalar(x)}), {-x}));
  EXPECT_EQ(inner.runs(), 2);
  EXPECT_EQ(inner.traces(), 0);
}

TEST_F(EagerTest, TheStepsOfACachedCallRefuseTheWrongOrder) {
  Cached f([](tl_context*, const Tensors&) { return Tensors{Scalar(1)}; });
  tl_trace_call* call = nullptr;
  Check(tl_trace_call_new(&call));
  tl_context* recorder = nullptr;
  bool ran = false;
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_trace_call_record(call, &recorder)));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_trace_call_capture(call, Scalar(1), nullptr)));
  Check(tl_trace_call_begin(call, f.cache(), eager_));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_trace_call_add_int(call, 1)));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_trace_call_run(call, nullptr, 0, &ran)));
  EXPECT_TRUE(
      Is(TL_FAILED_PRECONDITION, tl_trace_call_finish(call, nullptr, 0, "", nullptr, nullptr)));
  // A recording that is abandoned does not hold up the next.
  Check(tl_trace_call_record(call, &recorder));
  tl_trace_call_release(call);
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_trace_call_add_tensor(nullptr, nullptr)));
  f(eager_, {});
  EXPECT_EQ(f.traces(), 1);
}

}  // namespace
}  // namespace tapeline::conformance
