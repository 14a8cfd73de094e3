// The general op builder: attributes, lists, names, room for outputs, and what errors say.
#include <bit>
#include <cmath>
#include <string>

#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

using namespace std::string_literals;

const std::string kAwkward = "a\0b \"quoted\" \\n\n\xff\xfe %s }"s;
constexpr int64_t kInts[] = {INT64_MIN, -1, INT64_MAX};
constexpr double kFloats[] = {0.1, -0.0, 5e-324, -kInf, kNan};
constexpr bool kBools[] = {true, false};
constexpr tl_dtype kDTypes[] = {TL_BFLOAT16, TL_BOOL, TL_UINT64};
constexpr int64_t kDims[] = {2, TL_UNKNOWN_DIM, 0};
constexpr int32_t kRanks[] = {3, 0, TL_UNKNOWN_RANK};

// Sets an annotation of each kind, a list of each, and an empty list of each.
void Annotate(tl_op* op, tl_function* function) {
  const Tensors tensors = {Make(TL_INT16, {2, 1}, {7, -8}), F64({})};
  Check(tl_op_set_string(op, "_string", kAwkward.data(), kAwkward.size()));
  Check(tl_op_set_int(op, "_int", kInts[0]));
  Check(tl_op_set_float(op, "_float", kFloats[0]));
  Check(tl_op_set_bool(op, "_bool", kBools[0]));
  Check(tl_op_set_dtype(op, "_dtype", kDTypes[0]));
  Check(tl_op_set_shape(op, "_shape", kDims, kRanks[0]));
  Check(tl_op_set_tensor(op, "_tensor", tensors[0]));
  Check(tl_op_set_function(op, "_function", function));

  const char* const strings[] = {kAwkward.data(), ""};
  const size_t sizes[] = {kAwkward.size(), 0};
  const int64_t* const shapes[] = {kDims, nullptr, nullptr};
  tl_function* const functions[] = {function, function};
  for (const size_t some : {1, 0}) {
    const auto name = [&](const char* kind) { return (some ? "_"s : "_no_"s) + kind; };
    Check(tl_op_set_strings(op, name("strings").c_str(), strings, sizes, 2 * some));
    Check(tl_op_set_ints(op, name("ints").c_str(), kInts, 3 * some));
    Check(tl_op_set_floats(op, name("floats").c_str(), kFloats, 5 * some));
    Check(tl_op_set_bools(op, name("bools").c_str(), kBools, 2 * some));
    Check(tl_op_set_dtypes(op, name("dtypes").c_str(), kDTypes, 3 * some));
    Check(tl_op_set_shapes(op, name("shapes").c_str(), shapes, kRanks, 3 * some));
    Check(tl_op_set_tensors(op, name("tensors").c_str(), Pointers(tensors).data(), 2 * some));
    Check(tl_op_set_functions(op, name("functions").c_str(), functions, 2 * some));
  }
}

template <typename T>
T Read(tl_status* (*getter)(const tl_attr*, size_t, T*), const tl_attr* attr, size_t index) {
  T value{};
  Check(getter(attr, index, &value));
  return value;
}

void ExpectItem(const tl_attr* attr, size_t i) {
  switch (tl_attr_get_kind(attr)) {
    case TL_ATTR_STRING: {
      const char* text = nullptr;
      size_t size = 0;
      Check(tl_attr_string(attr, i, &text, &size));
      EXPECT_EQ(std::string(text, size), i == 0 ? kAwkward : "");
      break;
    }
    case TL_ATTR_INT:
      EXPECT_EQ(Read(tl_attr_int, attr, i), kInts[i]);
      break;
    case TL_ATTR_FLOAT:
      EXPECT_EQ(std::bit_cast<uint64_t>(Read(tl_attr_float, attr, i)),
                std::bit_cast<uint64_t>(kFloats[i]));
      break;
    case TL_ATTR_BOOL:
      EXPECT_EQ(Read(tl_attr_bool, attr, i), kBools[i]);
      break;
    case TL_ATTR_DTYPE:
      EXPECT_EQ(Read(tl_attr_dtype, attr, i), kDTypes[i]);
      break;
    case TL_ATTR_SHAPE: {
      const int64_t* dims = nullptr;
      int32_t rank = 0;
      Check(tl_attr_shape(attr, i, &dims, &rank));
      ASSERT_EQ(rank, kRanks[i]);
      for (int32_t axis = 0; axis < rank; ++axis) EXPECT_EQ(dims[axis], kDims[axis]);
      break;
    }
    case TL_ATTR_TENSOR:
      EXPECT_EQ(DimsOf(Read(tl_attr_tensor, attr, i)), (i == 0 ? Dims{2, 1} : Dims{0}));
      EXPECT_TRUE(Holds(Read(tl_attr_tensor, attr, i), i == 0 ? Doubles{7, -8} : Doubles{}));
      break;
    default:
      EXPECT_TRUE(Holds(Call(Eager(), Read(tl_attr_function, attr, i), {Scalar(2)})[0], {-2}));
  }
}

void ExpectAnnotations(const tl_op* op) {
  const std::pair<const char*, size_t> kinds[] = {{"string", 2}, {"int", 3},     {"float", 5},
                                                  {"bool", 2},   {"dtype", 3},   {"shape", 3},
                                                  {"tensor", 2}, {"function", 2}};
  tl_attr_kind kind = TL_ATTR_STRING;
  for (const auto& [word, length] : kinds) {
    const std::pair<std::string, size_t> forms[] = {
        {"_"s + word, 1}, {"_"s + word + "s", length}, {"_no_"s + word + "s", 0}};
    for (const auto& [name, count] : forms) {
      SCOPED_TRACE(name);
      const tl_attr* attr = tl_op_find_attr(op, name.c_str());
      ASSERT_EQ(tl_attr_get_kind(attr), kind);
      EXPECT_EQ(tl_attr_is_list(attr), count != 1);
      ASSERT_EQ(tl_attr_count(attr), count);
      for (size_t i = 0; i < count; ++i) ExpectItem(attr, i);
    }
    ++kind;
  }
}

TEST_P(ModelTest, AGradientReadsBackAttributesOfEveryKind) {
  const Model negate = [](tl_context* ctx, const Tensors& in) {
    return Tensors{Do(tl_neg, ctx, in[0])};
  };
  const Model annotated = [&](tl_context* ctx, const Tensors& in) {
    const Op op = NewOp(ctx, "Exp", in);
    Annotate(op, Trace(backend(), negate, {Scalar(0)}));
    return Execute(op);
  };
  int calls = 0;
  const auto registry = New<tl_gradient_registry>(tl_gradient_registry_new, true);
  auto* rule = new Rule([&](tl_context* ctx, const tl_op* forward, const Tensors& grads) {
    ++calls;
    EXPECT_STREQ(tl_op_type(forward), "Exp");
    ExpectAnnotations(forward);
    return negate(ctx, grads);
  });
  Check(tl_gradient_registry_add(registry, "Exp", CallRule, rule, DeleteRule));

  const Function traced = Trace(backend(), annotated, {Scalar(0)});
  const Model called = [&](tl_context* ctx, const Tensors& in) { return Call(ctx, traced, in); };
  for (const Model& forward : {annotated, called}) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Context tape = Tape(ctx, in, false, registry);
      const Tensors y = forward(tape, in);
      return Tensors{y[0], Gradients(tape, y, in)[0]};
    };
    const Tensors results = Run(model, {Scalar(0)});
    EXPECT_TRUE(Holds(results[0], {1}));
    EXPECT_TRUE(Holds(results[1], {-1}));
  }
  EXPECT_EQ(calls, 2);
  EXPECT_TRUE(Contains(Print(traced), {"_no_shapes", "_functions", "Neg", "9223372036854775807"}));
}

TEST_P(ModelTest, AttributesAreCheckedAgainstTheSignature) {
  const auto refuses = [&](const char* type, const std::vector<std::string>& parts,
                           const std::function<tl_status*(tl_op*)>& set) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Op op = NewOp(ctx, type, in);
      Check(set(op));
      return Execute(op);
    };
    return Fails(TL_INVALID_ARGUMENT, parts, [&] { Run(model, {F32({1})}); });
  };
  EXPECT_TRUE(
      refuses("Neg", {"Neg", "axis"}, [](tl_op* op) { return tl_op_set_int(op, "axis", 0); }));
  EXPECT_TRUE(refuses("Cast", {"Cast", "dtype"}, [](tl_op*) { return nullptr; }));
  EXPECT_TRUE(
      refuses("Cast", {"dtype"}, [](tl_op* op) { return tl_op_set_dtype(op, "dtype", 99); }));
  EXPECT_TRUE(
      refuses("Sum", {"Sum", "axes"}, [](tl_op* op) { return tl_op_set_float(op, "axes", 0); }));
  EXPECT_TRUE(refuses("Add", {"Add", "'y'"}, [](tl_op*) { return nullptr; }));
  EXPECT_TRUE(Fails(TL_NOT_FOUND, {"Addd"}, [&] { RunOp("Addd", {}); }));
}

TEST_P(ModelTest, InputListsHaveAnyLengthAndMixedTypes) {
  for (const size_t length : {1, 3, 40}) {
    Tensors inputs;
    for (size_t i = 0; i < length; ++i) inputs.push_back(Scalar(i, i % 2 ? TL_INT8 : TL_FLOAT32));
    const Model model = [](tl_context* ctx, const Tensors& in) {
      const Op op = NewOp(ctx, "IdentityN", {in[0]});
      Check(tl_op_add_inputs(op, Pointers(in).data() + 1, in.size() - 1));
      return Execute(op);
    };
    const Tensors outputs = Run(model, inputs);
    ASSERT_EQ(outputs.size(), length);
    for (size_t i = 0; i < length; ++i) {
      EXPECT_EQ(tl_tensor_dtype(outputs[i]), tl_tensor_dtype(inputs[i]));
      EXPECT_EQ(Item(outputs[i]), i);
    }
  }
}

TEST_P(BackendTest, AnOpIsNamedOnceAndClashingNamesAreMadeUnique) {
  const Context tracer = Tracer(backend());
  Tensor x = Parameter(tracer, TL_FLOAT64, {}, "layer");
  const char* const names[] = {"layer",  "layer",    "layer_1", "layer:1",         "layer:0",
                               "^layer", "output_0", "input_0", "a \"b\"\n%0 \xff"};
  Tensors steps;
  for (const char* name : names) {
    const Op op = NewOp(tracer, "Add", {x, x});
    Check(tl_op_set_name(op, name));
    EXPECT_TRUE(Is(TL_FAILED_PRECONDITION, tl_op_set_name(op, "again"), {"name"}));
    steps.push_back(x = Execute(op)[0]);
  }
  const Function function = Finalize(tracer, steps);
  const Tensors results = Call(eager_, function, {Scalar(1)});
  for (size_t i = 0; i < results.size(); ++i) EXPECT_EQ(Item(results[i]), 2 << i);
  EXPECT_TRUE(Contains(Print(function), {"layer_1", "layer_2"}));
  EXPECT_FALSE(Contains(Print(function), {"again"}));
}

TEST_P(ModelTest, SpareRoomForOutputsIsUntouchedAndTooLittleIsRefused) {
  const Model pair = [](tl_context*, const Tensors& in) { return Tensors{in[0], in[0]}; };
  const Function function = Trace(backend(), pair, {F32({0})});
  const Model model = [&](tl_context* ctx, const Tensors& in) {
    tl_tensor* const spare = Untouched<tl_tensor>();
    tl_tensor* const input = in[0];
    const Op op = NewOp(ctx, "IdentityN", {in[0], in[0]});
    tl_tensor *from_op[] = {spare, spare, spare}, *from_call[] = {spare, spare, spare};
    size_t count = 1;
    EXPECT_TRUE(Is(TL_INVALID_ARGUMENT, tl_op_execute(op, from_op, &count), {"IdentityN", "2"}));
    EXPECT_TRUE(
        Is(TL_INVALID_ARGUMENT, tl_function_call(ctx, function, &input, 1, from_call, 1), {"2"}));
    for (tl_tensor** outputs : {from_op, from_call}) {
      EXPECT_EQ(outputs[0], nullptr);
      EXPECT_EQ(outputs[1], spare);
    }
    count = 3;
    Check(tl_op_execute(op, from_op, &count));
    Check(tl_function_call(ctx, function, &input, 1, from_call, 3));
    EXPECT_EQ(count, 2);
    EXPECT_EQ(from_op[2], spare);
    EXPECT_EQ(from_call[2], spare);
    return Tensors{Tensor(from_op[0]), Tensor(from_op[1]), Tensor(from_call[0]),
                   Tensor(from_call[1])};
  };
  for (const Tensor& output : Run(model, {F32({4})})) EXPECT_TRUE(Holds(output, {4}));
}

TEST_P(ModelTest, CheckNumericsPassesFiniteValuesAndReportsOthersEvenIfUnused) {
  for (const tl_dtype dtype : {TL_FLOAT32, TL_FLOAT64}) {
    for (const int64_t size : {1, 37, 300'001}) {
      for (const bool is_used : {true, false}) {
        const Model model = [&](tl_context* ctx, const Tensors& in) {
          const Tensor checked =
              Do(tl_check_numerics, ctx, Do(tl_neg, ctx, in[0]), "the 100% loss");
          return Tensors{Do(tl_neg, ctx, is_used ? checked : Do(tl_neg, ctx, in[0]))};
        };
        Doubles values(size, 0x1p127);
        const Callable run = Build(model, {Make(dtype, {size}, values)});
        for (const auto& [bad, word] : {std::pair{kNan, "NaN"}, {kInf, "Inf"}, {-kInf, "Inf"}}) {
          values.back() = bad;
          EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"CheckNumerics", "the 100% loss", word},
                            [&] { run({Make(dtype, {size}, values)}); }));
        }
        values.back() = 0;
        EXPECT_TRUE(Holds(run({Make(dtype, {size}, values)})[0], values));
      }
    }
  }
}

TEST_P(ModelTest, ErrorsNameTheOpItsOperandsAndTheUsersLine) {
  const auto blames = [&](tl_code code, const char* type, const Tensors& inputs,
                          std::vector<std::string> parts) {
    const Model model = [&](tl_context* ctx, const Tensors& in) {
      const Op op = NewOp(ctx, type, {Do(tl_neg, ctx, in[0]), in[1]});
      Check(tl_op_set_location(op, "my model.py", 42));
      return Tensors{Do(tl_neg, ctx, Execute(op)[0])};
    };
    parts.insert(parts.end(), {type, "my model.py:42"});
    return Fails(code, parts, [&] { Run(model, inputs); });
  };
  const Tensor matrix = Filled(TL_FLOAT32, {2, 3}, 1), zero = Scalar(0, TL_INT32);
  EXPECT_TRUE(blames(TL_INVALID_ARGUMENT, "Add", {matrix, F32({1, 2})}, {"[2, 3]", "[2]"}));
  EXPECT_TRUE(blames(TL_INVALID_ARGUMENT, "Add", {matrix, F64({1})}, {"float32", "float64"}));
  EXPECT_TRUE(blames(TL_INVALID_ARGUMENT, "MatMul", {matrix, matrix}, {"[2, 3]"}));
  EXPECT_TRUE(blames(TL_INVALID_ARGUMENT, "FloorDiv", {zero, zero}, {"zero"}));
  EXPECT_TRUE(blames(TL_OUT_OF_RANGE, "Gather", {matrix, Scalar(7, TL_INT64)}, {"7"}));
}

TEST_P(BackendTest, ALocatorsLinesReachErrorsOfCompiledCodeAcrossCalls) {
  int32_t line = 0;
  const Model divide = [&](tl_context* ctx, const Tensors& in) {
    const tl_locator locate = [](void* current, int32_t* out) {
      *out = *static_cast<int32_t*>(current);
      return "net.py";
    };
    Check(tl_tracer_set_locator(ctx, locate, &line, nullptr));
    line = 10;
    const Tensor first = Do(tl_floor_div, ctx, in[0], in[1]);
    line = 11;
    return Tensors{Do(tl_floor_div, ctx, in[0], first)};
  };
  const auto operands = [](double a, double b) {
    return Tensors{Scalar(a, TL_INT32), Scalar(b, TL_INT32)};
  };
  const Function inner = Trace(backend(), divide, operands(0, 0));
  const Function outer = Trace(
      backend(), [&](tl_context* ctx, const Tensors& in) { return Call(ctx, inner, in); },
      operands(0, 0));
  for (const Function& f : {inner, outer}) {
    EXPECT_TRUE(
        Fails(TL_INVALID_ARGUMENT, {"net.py:10"}, [&] { Call(eager_, f, operands(1, 0)); }));
    EXPECT_TRUE(
        Fails(TL_INVALID_ARGUMENT, {"net.py:11"}, [&] { Call(eager_, f, operands(1, 2)); }));
    EXPECT_TRUE(Holds(Call(eager_, f, operands(6, 2))[0], {2}));
  }
}

}  // namespace
}  // namespace tapeline::conformance
