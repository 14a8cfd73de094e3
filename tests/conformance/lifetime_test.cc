// Bad arguments, memory limits, and who owns what for how long.
#include <algorithm>
#include <numeric>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

// Whether a call whose last argument receives a handle gives `code`, and sets that to NULL.
template <typename T = tl_tensor, typename TypedCall, typename... Arguments>
testing::AssertionResult Refuses(tl_code code, TypedCall call, const Arguments&... arguments) {
  T* out = Untouched<T>();
  const testing::AssertionResult result = Is(code, call(arguments..., &out));
  return result && out != nullptr ? testing::AssertionFailure() << "the output is not NULL"
                                  : result;
}

void Count(void* counter) { ++*static_cast<int*>(counter); }

constexpr tl_code kBad = TL_INVALID_ARGUMENT;

TEST_F(EagerTest, BadShapesAndSizesMakeNoTensor) {
  const float data[4] = {};
  const auto refuses = [&](tl_dtype dtype, const Dims& dims, const void* from, size_t size) {
    return Refuses(kBad, tl_tensor_new, eager_, dtype, dims.data(), dims.size(), from, size);
  };
  EXPECT_TRUE(refuses(TL_FLOAT32, {4}, data, 12));
  EXPECT_TRUE(refuses(TL_FLOAT32, {3}, data, 16));
  EXPECT_TRUE(refuses(TL_FLOAT32, {4}, nullptr, 16));
  EXPECT_TRUE(refuses(TL_FLOAT32, {-1}, data, 16));
  EXPECT_TRUE(refuses(TL_FLOAT32, {-2, -2}, data, 16));
  EXPECT_TRUE(refuses(TL_FLOAT32, {-2, 0}, data, 0));
  EXPECT_TRUE(refuses(TL_FLOAT32, {int64_t{1} << 32, int64_t{1} << 32}, data, 0));
  EXPECT_TRUE(refuses(TL_FLOAT32, {(int64_t{1} << 62) + 4}, data, 16));
  EXPECT_TRUE(refuses(TL_FLOAT32, Dims(TL_MAX_RANK + 1, 1), data, 4));
  for (const tl_dtype dtype : {0, -1, TL_FLOAT64 + 1, TL_FLOAT32 + 256}) {
    EXPECT_TRUE(refuses(dtype, {4}, data, 16));
    EXPECT_EQ(tl_dtype_name(dtype), nullptr);
    EXPECT_EQ(tl_dtype_size(dtype), 0);
  }
  for (const int32_t rank : {1, -1, -2}) {
    EXPECT_TRUE(Refuses(kBad, tl_tensor_new, eager_, TL_FLOAT32, nullptr, rank, data, 4));
  }
  float room[3];
  EXPECT_TRUE(Is(kBad, tl_tensor_read(F32({1, 2}), room, sizeof(room))));
  EXPECT_TRUE(Is(kBad, tl_tensor_read(F32({1, 2}), nullptr, 8)));
  EXPECT_TRUE(Fails(kBad, {"[2]"}, [] { Item(F32({1, 2})); }));
}

TEST_P(ModelTest, NullArgumentsOfOpsGiveAStatus) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Tensor& x = in[0];
    tl_tensor* const holey[] = {x, nullptr};
    EXPECT_TRUE(Refuses(kBad, tl_add, nullptr, x, x));
    EXPECT_TRUE(Refuses(kBad, tl_add, ctx, nullptr, x));
    EXPECT_TRUE(Refuses(kBad, tl_add, ctx, x, nullptr));
    EXPECT_TRUE(Is(kBad, tl_add(ctx, x, x, nullptr)));
    EXPECT_TRUE(Refuses(kBad, tl_cast, ctx, x, 99));
    EXPECT_TRUE(Refuses(kBad, tl_transpose, ctx, x, nullptr, 1));
    EXPECT_TRUE(Refuses(kBad, tl_check_numerics, ctx, x, nullptr));
    EXPECT_TRUE(Refuses(kBad, tl_concat, ctx, holey, 2, 0));
    EXPECT_TRUE(Refuses(kBad, tl_concat, ctx, nullptr, 2, 0));
    EXPECT_TRUE(Refuses(kBad, tl_read_variable, ctx, nullptr));
    EXPECT_TRUE(Refuses<tl_variable>(kBad, tl_variable_new, ctx, nullptr));

    EXPECT_TRUE(Refuses<tl_op>(kBad, tl_op_new, ctx, nullptr));
    EXPECT_TRUE(Refuses<tl_op>(kBad, tl_op_new, nullptr, "Neg"));
    const Op op = NewOp(ctx, "Neg", {x});
    size_t count = 1;
    tl_tensor* out = nullptr;
    for (tl_status* status : {tl_op_add_input(op, nullptr),
                              tl_op_add_input(nullptr, x),
                              tl_op_add_inputs(op, holey, 2),
                              tl_op_add_inputs(op, nullptr, 1),
                              tl_op_set_name(op, nullptr),
                              tl_op_set_location(op, nullptr, 1),
                              tl_op_set_int(op, nullptr, 1),
                              tl_op_set_int(nullptr, "_a", 1),
                              tl_op_set_string(op, "_a", nullptr, 1),
                              tl_op_set_ints(op, "_a", nullptr, 1),
                              tl_op_set_shape(op, "_a", nullptr, 1),
                              tl_op_set_shape(op, "_a", nullptr, -2),
                              tl_op_set_tensor(op, "_a", nullptr),
                              tl_op_set_tensors(op, "_a", holey, 2),
                              tl_op_set_function(op, "_a", nullptr),
                              tl_op_set_strings(op, "_a", nullptr, nullptr, 1),
                              tl_op_set_attr(op, "_a", nullptr),
                              tl_op_num_outputs(op, nullptr),
                              tl_op_execute(op, nullptr, &count),
                              tl_op_execute(op, &out, nullptr),
                              tl_op_execute(nullptr, &out, &count)}) {
      EXPECT_TRUE(Is(kBad, status));
    }
    return Execute(op);
  };
  EXPECT_TRUE(Holds(Run(model, {F32({1})})[0], {-1}));
}

TEST_P(BackendTest, NullArgumentsOfContextsFunctionsAndTapesGiveAStatus) {
  const Tensor x = F32({1});
  tl_tensor *const some = x, *const none = nullptr, *out = nullptr;
  const Function f = Trace(backend(), [](tl_context*, const Tensors& in) { return in; }, {x});
  const Context tracer = Tracer(backend()), tape = Tape(eager_, {x}, true);
  const tl_eager_options unsized{};
  const int64_t negative = -2;
  EXPECT_TRUE(Refuses<tl_context>(kBad, tl_eager_new, &unsized));
  EXPECT_TRUE(Fails(kBad, {"threads"}, [] { Eager(-1); }));
  EXPECT_TRUE(Fails(kBad, {"limit"}, [] { Eager(0, -1); }));
  EXPECT_TRUE(Refuses<tl_context>(kBad, tl_pool_new, nullptr));
  EXPECT_TRUE(Refuses<tl_context>(kBad, tl_no_grad_new, nullptr));
  EXPECT_TRUE(Refuses<tl_context>(kBad, tl_decompose_new, eager_, nullptr, 1));
  EXPECT_TRUE(Refuses<tl_context>(kBad, tl_tape_new, nullptr, nullptr));
  EXPECT_TRUE(Refuses(kBad, tl_tracer_add_parameter, tracer, "x", TL_FLOAT32, &negative, 1));
  EXPECT_TRUE(Refuses(kBad, tl_tracer_add_parameter, tracer, "x", 0, nullptr, 0));
  EXPECT_TRUE(Refuses<tl_function>(kBad, tl_tracer_finalize, tracer, &none, 1));
  EXPECT_TRUE(Refuses<tl_function>(kBad, tl_tracer_finalize, tracer, nullptr, 1));
  EXPECT_TRUE(Refuses<tl_text>(kBad, tl_function_print, nullptr, nullptr, nullptr, 0));
  EXPECT_TRUE(Refuses<tl_prepared>(kBad, tl_prepared_new, eager_, nullptr, nullptr, 0));
  EXPECT_TRUE(Refuses(kBad, tl_tape_gradient, tape, &none, nullptr, 1, &some, 1));
  EXPECT_TRUE(Refuses(kBad, tl_tape_gradient, tape, &some, nullptr, 1, &none, 1));
  EXPECT_TRUE(Refuses(kBad, tl_tape_gradient, tape, nullptr, nullptr, 1, &some, 1));
  for (const auto call : {tl_function_call, tl_function_replay}) {
    EXPECT_TRUE(Is(kBad, call(nullptr, f, &some, 1, &out, 1)));
    EXPECT_TRUE(Is(kBad, call(eager_, nullptr, &some, 1, &out, 1)));
    EXPECT_TRUE(Is(kBad, call(eager_, f, nullptr, 1, &out, 1)));
    EXPECT_TRUE(Is(kBad, call(eager_, f, &none, 1, &out, 1)));
    EXPECT_TRUE(Is(kBad, call(eager_, f, &some, 1, nullptr, 1)));
  }
  for (tl_status* status :
       {tl_eager_new(nullptr, nullptr), tl_pool_clear(nullptr), tl_default_backend(nullptr),
        tl_set_default_backend(nullptr), tl_context_add_function(eager_, nullptr),
        tl_context_remove_function(eager_, nullptr), tl_tape_watch(tape, nullptr),
        tl_tape_watch(nullptr, x), tl_tensor_item(x, nullptr), tl_op_table_json(nullptr),
        tl_gradient_registry_add_not_differentiable(nullptr, "Neg"),
        tl_prepared_run(nullptr, nullptr, 0, nullptr, 0), tl_attr_int(nullptr, 0, nullptr)}) {
    EXPECT_TRUE(Is(kBad, status));
  }
}

TEST_F(EagerTest, NullHandlesCanBeQueriedAndReleased) {
  EXPECT_EQ(tl_status_code(nullptr), TL_OK);
  EXPECT_STREQ(tl_status_message(nullptr), "");
  EXPECT_EQ(tl_status_new(TL_OK, "fine"), nullptr);
  EXPECT_EQ(tl_tensor_dtype(nullptr), 0);
  EXPECT_EQ(tl_tensor_dims(nullptr), nullptr);
  EXPECT_EQ(tl_tensor_retain(nullptr), nullptr);
  EXPECT_EQ(tl_tensor_variable(nullptr), nullptr);
  EXPECT_EQ(tl_variable_handle(nullptr), nullptr);
  EXPECT_EQ(tl_context_parent(nullptr), nullptr);
  EXPECT_EQ(tl_function_num_outputs(nullptr), 0);
  EXPECT_EQ(tl_op_input(nullptr, 0), nullptr);
  EXPECT_EQ(tl_attr_count(nullptr), 0);
  tl_status_release(nullptr);
  tl_text_release(nullptr);
  tl_context_release(nullptr);
  tl_tensor_release(nullptr);
  tl_variable_release(nullptr);
  tl_op_release(nullptr);
  tl_attr_release(nullptr);
  tl_function_release(nullptr);
  tl_prepared_release(nullptr);
  tl_gradient_registry_release(nullptr);
}

// Adds a column to a row, which takes little memory to ask for and much to hold.
Tensors OuterSum(tl_context* ctx, const Tensors& in) { return {Do(tl_add, ctx, in[0], in[1])}; }

TEST_P(ModelTest, AResultTooLargeForTheMachineGivesAStatus) {
  const float one = 1;
  const int64_t strides[] = {0, 0};
  const auto repeated = [&](const Dims& dims) {
    return Do(tl_tensor_wrap, nullptr, TL_FLOAT32, dims.data(), strides, 2, &one, nullptr, nullptr);
  };
  const auto add = [&](int64_t n) { Run(OuterSum, {repeated({n, 1}), repeated({1, n})}); };
  EXPECT_TRUE(Fails(TL_RESOURCE_EXHAUSTED, {}, [&] { add(int64_t{1} << 25); }));
  EXPECT_TRUE(Fails(kBad, {"Add"}, [&] { add(int64_t{1} << 40); }));
}

TEST_P(ModelTest, AMemoryLimitHoldsAndIsRegainedByReleasing) {
  const Tensors inputs = {Filled(TL_FLOAT32, {512, 1}, 1), Filled(TL_FLOAT32, {512}, 2)};
  const Callable add = Build(OuterSum, inputs, Eager(0, 5 << 19));
  Tensors held = {add(inputs)[0], add(inputs)[0]};
  const int64_t live = tl_live_bytes();
  EXPECT_GE(live, 2 << 20);
  EXPECT_TRUE(Fails(TL_RESOURCE_EXHAUSTED, {"limit"}, [&] { add(inputs); }));
  EXPECT_EQ(tl_live_bytes(), live);
  held.pop_back();
  EXPECT_TRUE(Holds(add(inputs)[0], Doubles(512 * 512, 3)));
}

TEST_P(BackendTest, HandlesMayBeReleasedInAnyOrder) {
  std::vector<int> order(6);
  std::iota(order.begin(), order.end(), 0);
  for (int round = 0; round < 12; ++round) {
    Context ctx = Eager(0, 1 << 20), tracer = Tracer(backend(), nullptr, ctx);
    Variable variable = NewVariable(ctx, F64({2, 3}));
    Tensor symbol = Do(tl_mul, tracer, Parameter(tracer, TL_FLOAT64, {2}), HandleOf(variable));
    Function function = Finalize(tracer, {symbol});
    const Tensor x = Do(tl_neg, ctx, F64({1, 1}));
    Context tape = Tape(ctx, {x});
    const Tensor y = Call(tape, function, {x})[0];
    const std::function<void()> release[] = {
        [&] { ctx = {}; },
        [&] { tracer = {}; },
        [&] { variable = {}; },
        [&] { symbol = {}; },
        [&] { function = {}; },
        [&] {
          EXPECT_TRUE(Holds(Gradients(tape, {y}, {x})[0], {2, 3}));
          tape = {};
        }};
    for (const int which : order) release[which]();
    EXPECT_TRUE(Holds(y, {-2, -3}));
    std::rotate(order.begin(), order.begin() + 1, order.end());
    if (round == 5) std::reverse(order.begin(), order.end());
  }
}

TEST_P(ModelTest, APoolOwnsWhatComesThroughItUnlessThatIsRetained) {
  const Unary model = [](tl_context* ctx, const Tensor& x) {
    const Context pool = New<tl_context>(tl_pool_new, ctx);
    const Context tape = Tape(pool, {x});
    tl_tensor *source = x, *square = nullptr, *cube = nullptr, *slope = nullptr;
    Check(tl_mul(tape, x, x, &square));
    Check(tl_mul(tape, square, x, &cube));
    Check(tl_tape_gradient(tape, &cube, nullptr, 1, &source, 1, &slope));
    Tensor kept = Retain(slope);
    Check(tl_pool_clear(pool));
    Check(tl_neg(pool, kept, &square));
    return kept;
  };
  EXPECT_TRUE(Holds(Run(model, Filled(TL_FLOAT32, {1000}, 2)), Doubles(1000, 12)));
}

TEST_P(ModelTest, WrappedMemoryIsSharedNeverWrittenAndReleasedOnce) {
  const std::vector<float> data = {1, 2, 3, 4, 5, 6};
  const int64_t dims[] = {3, 2}, strides[] = {-1, 3};
  int released = 0;
  Tensor x = Do(tl_tensor_wrap, eager_, TL_FLOAT32, dims, strides, 2, &data[2], Count, &released);
  const void* lent = nullptr;
  const int64_t* lent_strides = nullptr;
  Check(tl_tensor_data(x, &lent, &lent_strides));
  EXPECT_EQ(lent, &data[2]);
  EXPECT_TRUE(Holds(Run(Applying(tl_neg), x), {-3, -6, -2, -5, -1, -4}));
  Variable variable = NewVariable(eager_, x);
  Check(tl_assign_add_variable(eager_, variable, x));
  Tensor view = Do(tl_matrix_transpose, eager_, x);
  x = {};
  variable = {};
  EXPECT_TRUE(Holds(view, {3, 2, 1, 6, 5, 4}));
  EXPECT_EQ(released, 0);
  view = {};
  EXPECT_EQ(released, 1);
  EXPECT_TRUE(Refuses(kBad, tl_tensor_wrap, eager_, 0, dims, strides, 2, lent, Count, &released));
  EXPECT_EQ(released, 2);
}

TEST_P(ModelTest, AResultNeverChangesAfterItIsReturned) {
  for (const int64_t size : {3, 100'000}) {
    const Model model = [](tl_context* ctx, const Tensors& in) {
      const Tensor twice = Do(tl_add, ctx, in[0], in[0]);
      return Tensors{twice, Do(tl_neg, ctx, twice), Do(tl_identity, ctx, in[0])};
    };
    std::vector<float> data(size, 1);
    const Tensor x = FromBits(TL_FLOAT32, data);
    std::ranges::fill(data, 9);
    const Callable run = Build(model, {x});
    const Tensors first = run({x}), second = run({first[0]});
    for (int i = 0; i < 3; ++i) run({run({second[1]})[2]});
    const std::pair<Tensor, double> expected[] = {{x, 1},        {first[0], 2},  {first[1], -2},
                                                  {first[2], 1}, {second[0], 4}, {second[1], -4}};
    for (const auto& [tensor, value] : expected) EXPECT_TRUE(Holds(tensor, Doubles(size, value)));
  }
}

TEST_P(BackendTest, ALocatorMayEndItsOwnTrace) {
  const Context tracer = Tracer(backend());
  const auto finalize = [](void* ctx, int32_t*) {
    Finalize(static_cast<tl_context*>(ctx), {});
    return "here";
  };
  const Tensor x = Parameter(tracer, TL_FLOAT32, {});
  Check(tl_tracer_set_locator(tracer, finalize, static_cast<tl_context*>(tracer), nullptr));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"finalized"}, [&] { Do(tl_neg, tracer, x); }));
}

TEST_F(EagerTest, AStructsDestructorIsCalledEvenIfThereIsNoRoomForTheOutput) {
  int calls = 0;
  const tl_destructor count = [](void* data) { ++*static_cast<int*>(data); };
  const tl_host_callback host = {sizeof(host), nullptr, nullptr, &calls, count};
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT,
                 tl_host_call(eager_, &host, nullptr, 0, nullptr, nullptr, nullptr, nullptr, 1)));
  const tl_program_hook hook = {sizeof(hook), nullptr, nullptr, nullptr, &calls, count};
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_function_with_hook(nullptr, &hook, nullptr)));
  const tl_trace_cache_options options = {
      .struct_size = sizeof(options), .user_data = &calls, .destructor = count};
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_trace_cache_new(&options, nullptr)));
  EXPECT_EQ(calls, 3);
}

TEST_F(EagerTest, AVariableThatIsGivenAsATangentIsRead) {
  const Tensor x = Scalar(3);
  const Context jvp = New<tl_context>(tl_jvp_new, eager_);
  Check(tl_jvp_watch(jvp, x, HandleOf(NewVariable(eager_, Scalar(10)))));
  EXPECT_EQ(Item(Do(tl_jvp_tangent, jvp, Do(tl_mul, jvp, x, x))), 60);
}

}  // namespace
}  // namespace tapeline::conformance
