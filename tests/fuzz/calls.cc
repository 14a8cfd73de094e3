// Fuzzes sequences of ABI calls on live handles. Any of them may be refused, but none may crash,
// leak, or report an internal error.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "tests/conformance/bodies.h"
#include "tests/fuzz/choices.h"
#include "tests/fuzz/op_table.h"

namespace tapeline::fuzz {
namespace {

using namespace conformance;

// Larger tensors are dropped, since an op on one could rightly take very long.
constexpr int64_t kMaxElements = 1024;
constexpr int kMaxSteps = 48, kMaxBodyDepth = 3;

void Require(bool holds, const std::string& otherwise) {
  if (holds) return;
  std::cerr << otherwise << "\n";
  std::abort();
}

class Session {
 public:
  explicit Session(std::span<const uint8_t> bytes) : choose_(bytes) {
    tensors_ = {Make(TL_BOOL, {}, {1}),
                Filled(TL_FLOAT32, {0, 3}, 0),
                Make(TL_UINT64, {}, {7}),
                Make(TL_INT64, {2}, {1, 0}),
                Filled(TL_FLOAT32, {2, 2, 2, 2}, 1),
                Make(TL_FLOAT32, {}, {2}),
                Make(TL_FLOAT32, {2}, {1, -1}),
                Make(TL_FLOAT32, {2, 2}, {4, 1, 1, 3})};
    contexts_ = {Eager(1, 16 << 20)};
  }

  void Run() {
    while (!choose_.empty() && steps_ < kMaxSteps) Step(choose_.From(contexts_));
  }

 private:
  void Step(const Context& ctx) {
    constexpr void (Session::* kSteps[])(const Context&) = {
        &Session::Drop,      &Session::AddTensor, &Session::AddVariable, &Session::Open,
        &Session::Open,      &Session::Enter,     &Session::Enter,       &Session::Leave,
        &Session::Leave,     &Session::Invoke,    &Session::Invoke,      &Session::Control,
        &Session::RunSomeOp, &Session::RunSomeOp, &Session::RunSomeOp,   &Session::RunSomeOp};
    ++steps_;
    try {
      (this->*choose_.From(kSteps))(ctx);
    } catch (const Failure& failure) {
      Require(failure.code() != TL_INTERNAL && failure.code() != TL_UNKNOWN, failure.what());
    }
  }

  Tensor Pick() { return choose_.From(tensors_); }
  Tensors Pick(size_t count) {
    Tensors picked(count);
    std::ranges::generate(picked, [&] { return Pick(); });
    return picked;
  }
  tl_dtype DType() { return 1 + static_cast<tl_dtype>((TL_FLOAT32 - 1 + choose_.Below(13)) % 13); }

  void Keep(const Tensors& tensors) {
    for (const Tensor& tensor : tensors) {
      if (!tensor) continue;
      double size = 1;
      for (int32_t i = 0; i < tl_tensor_rank(tensor); ++i) {
        size *= static_cast<double>(std::max<int64_t>(tl_tensor_dims(tensor)[i], 1));
      }
      if (size <= kMaxElements) tensors_.push_back(tensor);
    }
  }

  void Drop(const Context&) {
    const auto drop = [&](auto& list) {
      if (list.size() > 1) list.erase(list.begin() + choose_.Below(list.size()));
    };
    choose_.Flip() ? drop(tensors_) : choose_.Flip() ? drop(contexts_) : drop(functions_);
  }

  void AddTensor(const Context&) {
    Dims dims(choose_.Below(5));
    for (int64_t& dim : dims) dim = static_cast<int64_t>(choose_.Below(5));
    const Tensor filled = Filled(TL_INT64, dims, static_cast<double>(choose_.Below(4)) - 1);
    Keep({Do(tl_cast, Eager(1), filled, DType())});
  }

  void AddVariable(const Context& ctx) { Keep({HandleOf(NewVariable(ctx, Pick()))}); }

  void Open(const Context& ctx) {
    const std::function<Context()> kinds[] = {
        [&] { return New<tl_context>(tl_no_grad_new, ctx); },
        [&] { return New<tl_context>(tl_decompose_new, ctx, nullptr, 0); },
        [&] { return New<tl_context>(tl_profile_new, ctx); },
        [&] { return New<tl_context>(tl_jvp_new, ctx); },
        [&] { return New<tl_context>(tl_vmap_new, ctx, 2); },
        [&] { return Tracer(choose_.From(Backends()), nullptr, ctx); },
        [&] { return Tape(ctx, {}, choose_.Flip()); }};
    contexts_.push_back(choose_.From(kinds)());
  }

  // Brings a tensor into each kind of context that `ctx` is on top of.
  void Enter(const Context& ctx) {
    const Tensor x = Pick();
    tl_status_release(tl_tape_watch(ctx, x));
    tl_status_release(tl_jvp_watch(ctx, x, x));
    if (choose_.Flip()) return Keep({Do(tl_vmap_batch, ctx, x, choose_.Int())});
    Dims dims(tl_tensor_dims(x), tl_tensor_dims(x) + std::max(tl_tensor_rank(x), 0));
    if (!dims.empty() && choose_.Flip()) dims[0] = TL_UNKNOWN_DIM;
    Keep({Parameter(ctx, tl_tensor_dtype(x), dims)});
  }

  void Leave(const Context& ctx) {
    const Tensor y = Pick();
    const std::function<void()> ways[] = {
        [&] { Keep({Do(tl_jvp_tangent, ctx, y)}); },
        [&] { Keep({Do(tl_vmap_unbatch, ctx, y, choose_.Int())}); },
        [&] { Keep(Gradients(ctx, {y}, Pick(2))); },
        [&] { functions_.push_back(Finalize(ctx, {y})); }};
    choose_.From(ways)();
  }

  void Invoke(const Context& ctx) {
    if (functions_.empty()) return;
    const Function function = choose_.From(functions_);
    const Tensors inputs = Pick(tl_function_num_parameters(function));
    // One with unknown dimensions is compiled on its second call.
    Call(ctx, function, inputs);
    Keep(Call(ctx, function, inputs));
  }

  void Control(const Context& ctx) {
    if (body_depth_ == kMaxBodyDepth) return;
    const Model body = [&](tl_context* inner, const Tensors& in) {
      const Tensors outside = tensors_;
      Keep(in);
      ++body_depth_;
      for (size_t i = choose_.Below(4); i > 0 && steps_ < kMaxSteps; --i) {
        Step(Context(tl_context_retain(inner)));
      }
      --body_depth_;
      const Tensors results = Pick(2);
      tensors_ = outside;
      return results;
    };
    const Tensors in = Pick(2);
    const std::function<Tensors()> kinds[] = {
        [&] { return Cond(ctx, in[1], body, body, {in[0]}, 1); },
        [&] { return Scan(ctx, body, {in[0]}, {in[1]}, 1, choose_.Flip()); },
        [&] { return Fori(ctx, 0, 2, body, {in[0]}); },
        [&] { return Checkpoint(ctx, body, in, 1); }};
    Keep(choose_.From(kinds)());
  }

  tl_status* SetAttr(tl_op* op, const AttrEntry& attr) {
    constexpr const char* kTexts[] = {"",     "ij",    "ij,jk->ik", "ii->", "...i,i",   "wrap",
                                      "edge", "VALID", "reflect",   "SAME", "symmetric"};
    const char* name = attr.name.c_str();
    if (attr.kind == "bool") return tl_op_set_bool(op, name, choose_.Flip());
    if (attr.kind == "int") return tl_op_set_int(op, name, choose_.Int());
    if (attr.kind == "float") return tl_op_set_float(op, name, choose_.Real());
    if (attr.kind == "dtype") return tl_op_set_dtype(op, name, DType());
    if (attr.kind == "tensor") return tl_op_set_tensor(op, name, Pick());
    if (attr.kind == "string") {
      const char* text = choose_.From(kTexts);
      return tl_op_set_string(op, name, text, std::strlen(text));
    }
    // An op that needs a function is refused here, since as a loop it might never end.
    const Dims ints = choose_.Ints();
    if (attr.kind == "shape") return tl_op_set_shape(op, name, ints.data(), std::ssize(ints));
    return tl_op_set_ints(op, name, ints.data(), ints.size());
  }

  void RunSomeOp(const Context& ctx) {
    const OpEntry entry = choose_.From(OpTable());
    const size_t spare = entry.most_inputs - entry.fewest_inputs;
    const Op op = NewOp(ctx, entry.type.c_str(),
                        Pick(entry.fewest_inputs + (spare > 0 ? choose_.Below(spare + 1) : 0)));
    for (const AttrEntry& attr : entry.attrs) {
      if (attr.is_needed || choose_.Flip()) Check(SetAttr(op, attr));
    }
    size_t count = 0;
    Check(tl_op_num_outputs(op, &count));
    if (count <= 8) Keep(Execute(op));
  }

  Choices choose_;
  Tensors tensors_;
  std::vector<Context> contexts_;
  std::vector<Function> functions_;
  int steps_ = 0;
  int body_depth_ = 0;
};

}  // namespace
}  // namespace tapeline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tapeline::conformance::Check(tl_set_memory_limit(64 << 20));
  const int64_t live_bytes = tl_live_bytes();
  tapeline::fuzz::Session({data, size}).Run();
  tapeline::fuzz::Require(tl_live_bytes() == live_bytes, "tensors have leaked");
  return 0;
}
