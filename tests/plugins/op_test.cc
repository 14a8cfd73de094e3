// Ops that are registered at run time: their traits, attributes, outputs and gradients.
#include <algorithm>
#include <atomic>
#include <span>
#include <thread>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

std::span<double> Elements(const tl_buffer* buffer) {
  return {static_cast<double*>(tl_buffer_data(buffer)),
          static_cast<size_t>(tl_buffer_size(buffer))};
}
std::span<double> In(const tl_kernel_call* call, size_t i) {
  return Elements(tl_kernel_input(call, i));
}
std::span<double> Out(const tl_kernel_call* call, size_t i) {
  return Elements(tl_kernel_output(call, i));
}

tl_status* AddLike(tl_output_types* outputs, const tl_tensor* x) {
  return tl_output_types_add(outputs, TL_FLOAT64, tl_tensor_dims(x), tl_tensor_rank(x));
}

tl_status* LikeEachInput(void*, const tl_op* op, tl_output_types* outputs) {
  return Catch([&] {
    for (size_t i = 0; i < tl_op_num_inputs(op); ++i) Check(AddLike(outputs, tl_op_input(op, i)));
  });
}

tl_status* CopyEach(void*, const tl_kernel_call* call) {
  for (size_t i = 0; i < tl_kernel_num_outputs(call); ++i) {
    std::ranges::copy(In(call, i), Out(call, i).begin());
  }
  return nullptr;
}

// Fills in what `definition` leaves out, as an op that copies its inputs.
tl_status* Register(const char* signature, tl_op_definition definition = {}) {
  definition.struct_size = sizeof(definition);
  definition.interface_version = TL_OP_INTERFACE_VERSION;
  definition.signature = signature;
  if (!definition.shape_function) definition.shape_function = LikeEachInput;
  if (!definition.kernel_function) definition.kernel_function = CopyEach;
  return tl_op_register(&definition);
}

double ScaleOf(const tl_op* op) {
  double scale = 0;
  Check(tl_attr_float(tl_op_find_attr(op, "scale"), 0, &scale));
  return scale;
}

// scale * x * y
const tl_op_definition kProduct = {
    .traits = TL_OP_ELEMENTWISE | TL_OP_BILINEAR,
    .shape_function = [](void*, const tl_op* op,
                         tl_output_types* outputs) { return AddLike(outputs, tl_op_input(op, 0)); },
    .kernel_function = [](void*, const tl_kernel_call* call) -> tl_status* {
      for (size_t i = 0; i < Out(call, 0).size(); ++i) {
        Out(call, 0)[i] = ScaleOf(tl_kernel_op(call)) * In(call, 0)[i] * In(call, 1)[i];
      }
      return nullptr;
    },
    .partial_function =
        [](void*, tl_context* ctx, const tl_op* op, tl_tensor*, size_t index,
           tl_tensor** derivative) {
          return tl_mul(ctx, tl_op_input(op, 1 - index), Scalar(ScaleOf(op)), derivative);
        }};

// Gives its inputs back in the other order.
const tl_op_definition kSwap = {
    .traits = TL_OP_LINEAR,
    .shape_function =
        [](void*, const tl_op* op, tl_output_types* outputs) {
          tl_status* status = AddLike(outputs, tl_op_input(op, 1));
          return status ? status : AddLike(outputs, tl_op_input(op, 0));
        },
    .kernel_function = [](void*, const tl_kernel_call* call) -> tl_status* {
      for (const size_t i : {0, 1}) std::ranges::copy(In(call, i), Out(call, 1 - i).begin());
      return nullptr;
    },
    .gradient_function = [](void*, tl_context*, const tl_op*, tl_tensor* const*,
                            tl_tensor* const* grads, size_t, tl_tensor** results) -> tl_status* {
      std::reverse_copy(grads, grads + 2, results);
      return nullptr;
    }};

tl_status* RefuseNegatives(void*, const tl_kernel_call* call) {
  if (std::ranges::none_of(In(call, 0), [](double x) { return x < 0; })) {
    return CopyEach(nullptr, call);
  }
  return tl_status_new(TL_OUT_OF_RANGE, "it is negative");
}

int ticks = 0;

tl_status* Tick(void*, const tl_kernel_call* call) {
  std::ranges::fill(Out(call, 0), ++ticks);
  return nullptr;
}

class Ops : public testing::Environment {
  void SetUp() override {
    Check(Register("Product(x, y, scale: float = 2)", kProduct));
    Check(Register("Swap(a, b) -> first, second", kSwap));
    Check(Register("CopyAll(xs[]) -> copies[]"));
    Check(Register("Frozen(x)", {.traits = TL_OP_NOT_DIFFERENTIABLE}));
    Check(Register("Checked(x)", {.traits = TL_OP_CAN_FAIL, .kernel_function = RefuseNegatives}));
    Check(Register("Unchecked(x)", {.kernel_function = RefuseNegatives}));
    Check(Register("Tick(like)", {.traits = TL_OP_EXTERNAL, .kernel_function = Tick}));
  }
};
const auto* const kOps = testing::AddGlobalTestEnvironment(new Ops);

Tensor Apply(tl_context* ctx, const char* type, const Tensors& inputs) {
  return Execute(NewOp(ctx, type, inputs))[0];
}

TEST_P(ModelTest, AnElementwiseOpBroadcastsAndReadsItsAttributes) {
  const Tensor column = Make(TL_FLOAT64, {2, 1}, {1, 10}), row = F64({1, 2, 3});
  EXPECT_TRUE(Holds(RunOp("Product", {column, row}), {2, 4, 6, 20, 40, 60}));
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Op op = NewOp(ctx, "Product", {Do(tl_matrix_transpose, ctx, in[0]), in[0]});
    Check(tl_op_set_float(op, "scale", -1));
    return Execute(op);
  };
  EXPECT_TRUE(Holds(Run(model, {Make(TL_FLOAT64, {2, 2}, {1, 2, 3, 4})})[0], {-1, -6, -6, -16}));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"Product", "[2]", "[3]"},
                    [&] { RunOp("Product", {F64({1, 2}), row}); }));
}

TEST_P(ModelTest, PartialDerivativesAreSummedToTheInputAndDifferentiatedAgain) {
  const Unary scaled = [](tl_context* ctx, const Tensor& x) {
    return Apply(ctx, "Product", {F64({1, 2, 3}), x});
  };
  EXPECT_TRUE(Holds(RunDerivative(scaled, Scalar(5)), {12}));
  const Unary square = [](tl_context* ctx, const Tensor& x) {
    return Apply(ctx, "Product", {x, x});
  };
  const Unary slope = [&](tl_context* ctx, const Tensor& x) { return Derivative(ctx, square, x); };
  EXPECT_TRUE(Holds(RunDerivative(slope, F64({3, 7})), {4, 4}));
}

TEST_P(ModelTest, AnOpMayHaveSeveralOutputsOrAList) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    const Context tape = Tape(ctx, in);
    const Tensors swapped = Execute(NewOp(tape, "Swap", in));
    const Tensors grads = Gradients(tape, {swapped[0]}, in);
    return Execute(NewOp(ctx, "CopyAll", {swapped[0], swapped[1], grads[0], grads[1]}));
  };
  const Tensors results = Run(model, {F64({1, 2}), Scalar(3)});
  ASSERT_EQ(results.size(), 4);
  EXPECT_TRUE(Holds(results[0], {3}));
  EXPECT_TRUE(Holds(results[1], {1, 2}));
  EXPECT_TRUE(Holds(results[2], {0, 0}));
  EXPECT_TRUE(Holds(results[3], {1}));
}

TEST_P(BackendTest, AnOpTakesUnknownShapes) {
  const Context tracer = Tracer(backend());
  const Tensor x = Parameter(tracer, TL_FLOAT64, {TL_UNKNOWN_DIM});
  const Unary square = [](tl_context* ctx, const Tensor& at) {
    return Apply(ctx, "Product", {at, at});
  };
  const Function function = Finalize(tracer, {Derivative(tracer, square, x)});
  EXPECT_TRUE(Holds(Call(eager_, function, {F64({1, 2})})[0], {4, 8}));
  EXPECT_TRUE(Holds(Call(eager_, function, {F64({})})[0], {}));
}

TEST_P(ModelTest, AGradientStopsAtAMarkedOpAndFailsAtOneWithoutARule) {
  const auto times = [](const char* type) -> Unary {
    return
        [=](tl_context* ctx, const Tensor& x) { return Do(tl_mul, ctx, x, Apply(ctx, type, {x})); };
  };
  EXPECT_TRUE(Holds(RunDerivative(times("Frozen"), Scalar(3)), {3}));
  EXPECT_TRUE(
      Fails(TL_NOT_FOUND, {"Checked"}, [&] { RunDerivative(times("Checked"), Scalar(3)); }));
}

TEST_P(ModelTest, AFailingKernelRunsThoughUnusedAndKeepsOnlyEarlierWrites) {
  const Variable total = NewVariable(eager_, Scalar(0));
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    Check(tl_assign_add_variable(ctx, total, Scalar(1)));
    Apply(ctx, "Checked", in);
    Check(tl_assign_add_variable(ctx, total, Scalar(10)));
    return Tensors{};
  };
  EXPECT_TRUE(Fails(TL_OUT_OF_RANGE, {"Checked", "negative"}, [&] { Run(model, {Scalar(-1)}); }));
  EXPECT_TRUE(Holds(Do(tl_read_variable, eager_, total), {1}));
  EXPECT_TRUE(Fails(TL_INTERNAL, {"TL_OP_CAN_FAIL"}, [&] { RunOp("Unchecked", {Scalar(-1)}); }));
}

TEST_P(ModelTest, AnExternalOpRunsOnceForEachUseAndInOrder) {
  const Model model = [](tl_context* ctx, const Tensors& in) {
    Apply(ctx, "Tick", {F64({})});
    const Tensor second = Apply(ctx, "Tick", {Scalar(0)}), third = Apply(ctx, "Tick", {Scalar(0)});
    return Tensors{Do(tl_add, ctx, second, Apply(ctx, "Checked", in)), third};
  };
  ticks = 0;
  const Callable run = Build(model, {Scalar(0)});
  EXPECT_TRUE(Holds(run({Scalar(0.5)})[0], {2.5}));
  EXPECT_TRUE(Holds(run({Scalar(0.5)})[1], {6}));
  EXPECT_TRUE(Fails(TL_OUT_OF_RANGE, {"negative"}, [&] { run({Scalar(-1)}); }));
  EXPECT_EQ(ticks, 9);
}

TEST_F(EagerTest, AShapeRuleThatBreaksItsWordIsCaught) {
  const tl_shape_function vague = [](void*, const tl_op*, tl_output_types* outputs) {
    return tl_output_types_add(outputs, TL_FLOAT64, nullptr, TL_UNKNOWN_RANK);
  };
  Check(Register("Vague(x)", {.shape_function = vague}));
  Check(Register("Short(x) -> a, b"));
  EXPECT_TRUE(
      Fails(TL_INVALID_ARGUMENT, {"unknown"}, [&] { Apply(eager_, "Vague", {Scalar(1)}); }));
  EXPECT_TRUE(Fails(TL_INTERNAL, {"number of"}, [&] { Apply(eager_, "Short", {Scalar(1)}); }));
}

TEST(Registering, ABadSignatureIsRefusedAndItsUserDataFreed) {
  const char* const bad[] = {"",
                             "Bad",
                             "Bad(x",
                             "Bad(x) y",
                             "9Bad(x)",
                             "Bad op(x)",
                             "Bad(x, x)",
                             "Bad(xs[], y)",
                             "Bad(x?, y)",
                             "Bad(v: var)",
                             "Bad(x, k: integer)",
                             "Bad(x, k: int = one)",
                             "Bad(x, _k: int)",
                             "Bad(f: function)",
                             "Bad(x) -> a[], b[]",
                             "Bad(x[]"};
  int freed = 0;
  const tl_op_definition counted = {.user_data = &freed,
                                    .destructor = [](void* count) { ++*static_cast<int*>(count); }};
  for (const char* signature : bad) {
    EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, Register(signature, counted), {signature}));
  }
  EXPECT_TRUE(Is(TL_ALREADY_EXISTS, Register("Add(x, y)", counted), {"Add"}));
  EXPECT_TRUE(Is(TL_ALREADY_EXISTS, Register("Swap(x, y)", counted), {"Swap"}));
  EXPECT_EQ(freed, std::size(bad) + 2);
}

TEST(Registering, AWrongVersionOrAMissingEntryIsNamed) {
  tl_op_definition definition = {sizeof(definition), 99, 0, "Bad(x)"};
  EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_op_register(&definition), {"version 99"}));
  definition.interface_version = TL_OP_INTERFACE_VERSION;
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_op_register(&definition), {"shape_function"}));
  definition.shape_function = LikeEachInput;
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_op_register(&definition), {"kernel_function"}));
  EXPECT_TRUE(Is(TL_UNIMPLEMENTED, Register("Bad(x)", {.traits = 1 << 20}), {"trait"}));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, Register("Bad(x, y) -> a, b", kProduct), {"one output"}));
  EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_op_register(nullptr), {"definition"}));
}

TEST(Registering, TheOpTableListsTheOp) {
  const Handle<tl_text> json = New<tl_text>(tl_op_table_json);
  EXPECT_TRUE(Contains(tl_text_data(json), {"\"Product\"", "\"copies\""}));
}

TEST_F(EagerTest, OpsAreRegisteredWhileOtherThreadsFindAndRunThem) {
  constexpr int kCount = 100;
  std::atomic<int> registered = 0;
  const auto work = [&] {
    for (int i = 0; i < kCount; ++i) {
      const std::string type = "Raced" + std::to_string(i);
      tl_status* status = Register((type + "(x)").c_str());
      registered += status == nullptr;
      EXPECT_TRUE(!status || Is(TL_ALREADY_EXISTS, status));
      EXPECT_EQ(Item(Apply(eager_, "Neg", {Apply(eager_, type.c_str(), {Scalar(i)})})), -i);
    }
  };
  {
    const std::jthread threads[] = {std::jthread(work), std::jthread(work), std::jthread(work)};
  }
  EXPECT_EQ(registered, kCount);
}

}  // namespace
}  // namespace tapeline::conformance
