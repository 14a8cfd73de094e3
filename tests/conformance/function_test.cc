// Choosing a backend, tracing, and calling the functions that come of it.
#include <algorithm>
#include <cmath>
#include <string>

#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

// More calls than it takes for a shape to be compiled.
constexpr int kManyCalls = 40;

TEST_F(EagerTest, MlirIsPreferredAndOtherwiseTheFirstBackend) {
  const std::vector<const char*> names = Backends();
  const bool has_mlir = std::ranges::count(names, std::string("mlir")) > 0;
  EXPECT_EQ(tl_backend_name(tl_num_backends()), nullptr);
  const char* name = nullptr;
  Check(tl_default_backend(&name));
  EXPECT_STREQ(name, has_mlir ? "mlir" : names[0]);
}

TEST_P(BackendTest, ATraceKeepsTheBackendThatItStartedWith) {
  for (const char* other : Backends()) {
    Check(tl_set_default_backend(backend()));
    const Context under_way = Tracer(nullptr);
    const Tensor x = Parameter(under_way, TL_FLOAT32, {});
    EXPECT_STREQ(tl_function_backend(Finalize(Tracer(other), {})), other);
    EXPECT_STREQ(tl_function_backend(Finalize(Tracer(nullptr), {})), backend());
    Check(tl_set_default_backend(other));
    const Context wrapper = Tape(under_way, {});
    EXPECT_STREQ(tl_function_backend(Finalize(Tracer(nullptr, nullptr, wrapper), {})), backend());
    EXPECT_STREQ(tl_function_backend(Finalize(Tracer(nullptr, nullptr, eager_), {})), other);
    EXPECT_STREQ(tl_function_backend(Finalize(under_way, Square(under_way, {x}))), backend());
  }
}

TEST_P(BackendTest, AnUnknownBackendIsRefusedWithTheKnownOnes) {
  for (const char* unknown : {"xla", "", "../lib/graphdef", "GRAPHDEF"}) {
    const std::vector<std::string> parts = {unknown, backend()};
    EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_set_default_backend(unknown), parts));
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, parts, [&] { Tracer(unknown); }));
  }
  EXPECT_STREQ(tl_function_backend(Finalize(Tracer(nullptr), {})), backend());
}

TEST_P(ModelTest, ADenseLayerGivesItsValuesOnEveryCall) {
  const Model layer = [](tl_context* ctx, const Tensors& in) {
    const Tensor y = Do(tl_relu, ctx, Do(tl_add, ctx, Do(tl_matmul, ctx, in[0], in[1]), in[2]));
    return Tensors{y, SumAll(ctx, y)};
  };
  const Tensor w = Make(TL_FLOAT32, {2, 3}, {1, 2, 3, 4, 5, -6}), b = F32({0.5, -20, 1});
  const Tensors first = {Make(TL_FLOAT32, {2, 2}, {1, 2, 3, 4}), w, b};
  const Callable run = Build(layer, first);
  const Tensors y = run(first), z = run({Make(TL_FLOAT32, {2, 2}, {1, 0, 0, -1}), w, b});
  EXPECT_EQ(DimsOf(y[0]), (Dims{2, 3}));
  EXPECT_TRUE(Holds(y[0], {9.5, 0, 0, 19.5, 6, 0}));
  EXPECT_TRUE(Holds(y[1], {35}));
  EXPECT_TRUE(Holds(z[0], {1.5, 0, 4, 0, 0, 7}));
}

TEST_P(ModelTest, OutputsMayBeNoneRepeatedParametersOrConstants) {
  const Tensors inputs = {F32({1, 2}), F64({7})};
  EXPECT_TRUE(Run([](tl_context*, const Tensors&) { return Tensors{}; }, inputs).empty());
  const Tensor captured = F32({5, 6});
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Tensor y = Do(tl_neg, ctx, in[0]);
    return Tensors{y, y, in[0], in[0], captured, Do(tl_scalar, ctx, 3.0, TL_FLOAT64)};
  };
  const Doubles expected[] = {{-1, -2}, {-1, -2}, {1, 2}, {1, 2}, {5, 6}, {3}};
  const Tensors outputs = Run(model, inputs);
  for (size_t i = 0; i < std::size(expected); ++i) EXPECT_TRUE(Holds(outputs.at(i), expected[i]));
}

TEST_P(BackendTest, ARegisteredFunctionIsAnOpUntilItIsRemoved) {
  const Tensor x = F32({2, 3});
  Check(tl_context_add_function(eager_, Trace(backend(), Square, {x}, "Squared")));
  EXPECT_TRUE(Holds(Execute(NewOp(eager_, "Squared", {x}))[0], {4, 9}));
  const Unary by_name = [](tl_context* ctx, const Tensor& at) {
    return Execute(NewOp(ctx, "Squared", {at}))[0];
  };
  EXPECT_TRUE(Holds(Derivative(eager_, by_name, x), {4, 6}));
  const Context tracer = Tracer(backend(), nullptr, eager_);
  const Function twice =
      Finalize(tracer, {by_name(tracer, by_name(tracer, Parameter(tracer, TL_FLOAT32, {2})))});
  EXPECT_TRUE(Fails(TL_NOT_FOUND, {"Squared"}, [&] { by_name(Eager(), x); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"Squared"}, [&] { by_name(eager_, F64({1, 2})); }));
  for (const char* taken : {"Squared", "Add"}) {
    const Function clash = Trace(backend(), Square, {x}, taken);
    EXPECT_TRUE(Is(TL_ALREADY_EXISTS, tl_context_add_function(eager_, clash), {taken}));
  }

  Check(tl_context_remove_function(eager_, "Squared"));
  EXPECT_TRUE(Fails(TL_NOT_FOUND, {"Squared"}, [&] { by_name(eager_, x); }));
  EXPECT_TRUE(Is(TL_NOT_FOUND, tl_context_remove_function(eager_, "Squared"), {"Squared"}));
  EXPECT_TRUE(Holds(Call(eager_, twice, {x})[0], {16, 81}));
}

TEST_P(ModelTest, AFunctionOfAnyBackendCanBeCalledAndDifferentiated) {
  const Tensor x = F64({2, 3}), scale = F64({10, 100});
  for (const char* inner_backend : Backends()) {
    const Function inner = Trace(inner_backend,
                                 [&](tl_context* ctx, const Tensors& in) {
                                   return Tensors{Do(tl_mul, ctx, Square(ctx, in)[0], scale)};
                                 },
                                 {x});
    const Unary outer = [&](tl_context* ctx, const Tensor& at) {
      return Do(tl_add, ctx, Call(ctx, inner, {at})[0], at);
    };
    const Unary slope = [&](tl_context* ctx, const Tensor& at) {
      return Derivative(ctx, outer, at);
    };
    EXPECT_TRUE(Holds(Run(outer, x), {42, 903}));
    EXPECT_TRUE(Holds(Run(slope, x), {41, 601}));
    EXPECT_TRUE(Holds(RunDerivative(slope, x), {20, 200}));
  }
}

TEST_P(ModelTest, ReplaySendsAFunctionsOpsToAnyContext) {
  const Function function = Trace(backend(), Square, {F32({0, 0})});
  const Unary replay = [&](tl_context* ctx, const Tensor& x) {
    tl_tensor *input = x, *output = nullptr;
    Check(tl_function_replay(ctx, function, &input, 1, &output, 1));
    return Tensor(output);
  };
  EXPECT_TRUE(Holds(Run(replay, F32({3, 4})), {9, 16}));
  EXPECT_TRUE(Holds(RunDerivative(replay, F32({3, 4})), {6, 8}));
}

TEST_P(BackendTest, ParametersKeepTheirShapesAndNames) {
  const Context tracer = Tracer(backend(), "shapes");
  const Tensors parameters = {
      Parameter(tracer, TL_FLOAT32, {}), Parameter(tracer, TL_INT8, {2, 4}, "pixels"),
      Parameter(tracer, TL_BOOL, {2, TL_UNKNOWN_DIM}),
      Do(tl_tracer_add_parameter, tracer, nullptr, TL_FLOAT64, nullptr, TL_UNKNOWN_RANK)};
  const Function function = Finalize(tracer, parameters);
  EXPECT_STREQ(tl_function_name(function), "shapes");
  ASSERT_EQ(tl_function_num_parameters(function), 4);
  EXPECT_STREQ(tl_function_parameter_name(function, 0), "input_0");
  EXPECT_STREQ(tl_function_parameter_name(function, 1), "pixels");
  for (const auto describe : {tl_function_parameter, tl_function_output}) {
    EXPECT_EQ(DimsOf(describe(function, 0)), Dims{});
    EXPECT_EQ(DimsOf(describe(function, 1)), (Dims{2, 4}));
    EXPECT_EQ(tl_tensor_dtype(describe(function, 1)), TL_INT8);
    EXPECT_EQ(DimsOf(describe(function, 2)), (Dims{2, TL_UNKNOWN_DIM}));
    EXPECT_EQ(tl_tensor_size(describe(function, 2)), -1);
    EXPECT_EQ(tl_tensor_rank(describe(function, 3)), TL_UNKNOWN_RANK);
    EXPECT_EQ(describe(function, 4), nullptr);
  }
}

TEST_P(BackendTest, UnknownDimensionsTakeAnyShapeThatFitsHoweverOftenItComes) {
  const Context tracer = Tracer(backend());
  const Tensor rows = Parameter(tracer, TL_FLOAT32, {2, TL_UNKNOWN_DIM}, "rows");
  const Tensor any =
      Do(tl_tracer_add_parameter, tracer, "any", TL_FLOAT32, nullptr, TL_UNKNOWN_RANK);
  const Tensor product = Do(tl_mul, tracer, rows, any);
  const Function function = Finalize(tracer, {product, SumAll(tracer, product)});
  const auto check = [&](int64_t width, const Dims& other, const Dims& result, double total) {
    const Tensors y =
        Call(eager_, function, {Filled(TL_FLOAT32, {2, width}, 3), Filled(TL_FLOAT32, other, 2)});
    EXPECT_EQ(DimsOf(y[0]), result);
    EXPECT_TRUE(Holds(y[1], {total}));
  };
  for (int call = 0; call < kManyCalls; ++call) {
    check(3, {}, {2, 3}, 36);
    check(1, {4, 1, 5}, {4, 2, 5}, 240);
    check(0, {1}, {2, 0}, 0);
    check(call, {call}, {2, call}, 12 * call);
  }

  const auto refuses = [&](const Tensors& inputs, const std::vector<std::string>& parts) {
    return Fails(TL_INVALID_ARGUMENT, parts, [&] { Call(eager_, function, inputs); });
  };
  const Tensor fits = Filled(TL_FLOAT32, {2, 3}, 1);
  EXPECT_TRUE(refuses({Filled(TL_FLOAT32, {3, 3}, 1), fits}, {"rows", "[3, 3]"}));
  EXPECT_TRUE(refuses({F32({1, 2}), fits}, {"rows", "[2]"}));
  EXPECT_TRUE(refuses({fits, F64({1})}, {"any", "float64", "float32"}));
  EXPECT_TRUE(refuses({fits, F32({1, 2})}, {"Mul", "[2, 3]", "[2]"}));
  EXPECT_TRUE(refuses({fits}, {"2"}));
  EXPECT_TRUE(refuses({fits, fits, fits}, {"2"}));
}

TEST_P(BackendTest, MisusedTracersAndSymbolsGiveAStatus) {
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"trac"}, [&] { Finalize(eager_, {}); }));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"trac"}, [&] { Parameter(eager_, TL_FLOAT32, {}); }));

  const Context tracer = Tracer(backend()), other = Tracer(backend());
  const Tensor symbol = Parameter(tracer, TL_FLOAT32, {});
  EXPECT_FALSE(tl_tensor_is_concrete(symbol));
  const void* data = nullptr;
  const int64_t* strides = nullptr;
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"symbol"}, [&] { Values(symbol); }));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, {"symbol"}, [&] { Item(symbol); }));
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_tensor_data(symbol, &data, &strides), {"symbol"}));

  const Function negate = Finalize(tracer, {Do(tl_neg, tracer, symbol)});
  for (const Context& ctx : {other, eager_}) {
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"Neg", "trace"}, [&] { Do(tl_neg, ctx, symbol); }));
    EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"trace"}, [&] { Call(ctx, negate, {symbol}); }));
  }
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"trace"}, [&] { Finalize(other, {symbol}); }));

  const std::vector<std::string> over = {"finalized"};
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, over, [&] { Do(tl_neg, tracer, symbol); }));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, over, [&] { Call(tracer, negate, {symbol}); }));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, over, [&] { Parameter(tracer, TL_FLOAT32, {}); }));
  EXPECT_TRUE(Fails(TL_FAILED_PRECONDITION, over, [&] { Finalize(tracer, {symbol}); }));
  EXPECT_TRUE(Holds(Call(eager_, negate, {Scalar(2, TL_FLOAT32)})[0], {-2}));
}

TEST_P(BackendTest, ATraceGoesOnAfterAnOpIsRefused) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    EXPECT_THROW(Do(tl_add, ctx, in[0], F32({1, 2, 3})), Failure);
    return Square(ctx, in);
  };
  const Function function = Trace(backend(), model, {F32({0, 0})});
  EXPECT_TRUE(Holds(Call(eager_, function, {F32({2, 3})})[0], {4, 9}));
  EXPECT_EQ(std::ranges::count(OpTypes(function), "Add"), 0);
}

TEST_P(BackendTest, CapturedTensorsLiveAsLongAsTheFunction) {
  for (const int64_t size : {1, 5, 1000}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Tensor captured = Do(tl_neg, eager_, Filled(TL_FLOAT32, {size}, 4));
      return Tensors{Do(tl_mul, ctx, Do(tl_add, ctx, in[0], captured), captured)};
    };
    const Function function = Trace(backend(), model, {F32({0})});
    const Tensor in_its_place = Filled(TL_FLOAT32, {size}, 99);
    EXPECT_EQ(tl_function_num_parameters(function), 1);
    EXPECT_TRUE(Holds(Call(eager_, function, {F32({1})})[0], Doubles(size, 12)));
  }
}

TEST_P(BackendTest, AnInnerTraceCapturesItsOuterTracesSymbols) {
  Function inner;
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    const Context tracer = Tracer(nullptr, nullptr, ctx);
    inner = Finalize(tracer, {Do(tl_sub, tracer, Parameter(tracer, TL_FLOAT64, {}), in[0])});
    return Call(ctx, inner, {Scalar(10)});
  };
  EXPECT_TRUE(Holds(Call(eager_, Trace(backend(), model, {Scalar(0)}), {Scalar(3)})[0], {7}));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"trace"}, [&] { Call(eager_, inner, {Scalar(1)}); }));
}

TEST_P(BackendTest, AFunctionPrintsInItsBackendsForm) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_tanh, ctx, in[0])};
  };
  const Function function = Trace(backend(), model, {F32({1, 2, 3})});
  EXPECT_EQ(OpTypes(function), std::vector<std::string>{"Tanh"});
  const std::string name = backend();
  const char* part = name == "graphdef" ? "op: \"Tanh\""
                     : name == "mlir"   ? "tensor<3xf32>"
                                        : "Tanh";
  for (const char* stage : {"traced", "specialized"}) {
    EXPECT_TRUE(Contains(Print(function, stage), {part}));
  }
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"baked", "traced"}, [&] { Print(function, "baked"); }));
}

TEST_P(BackendTest, ALongTraceIsCompiledAndFreedWithoutDeepRecursion) {
  constexpr int kOps = 20'000;
  const Model model = [](tl_context* ctx, const Tensors& in) {
    Tensor total = in[0];
    for (int i = 0; i < kOps; ++i) total = Do(tl_add, ctx, total, in[0]);
    return Tensors{total};
  };
  const Tensor x = F32({1, -2});
  EXPECT_TRUE(Holds(Call(eager_, Trace(backend(), model, {x}), {x})[0], {kOps + 1, -2 * kOps - 2}));
}

}  // namespace
}  // namespace tapeline::conformance
