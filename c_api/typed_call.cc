#include "c_api/typed_call.h"

#include <algorithm>

#include "c_api/op_handle.h"

namespace tapeline {

tl_status* CallPlain(const OpDef* def, tl_context* ctx, std::initializer_list<tl_tensor*> inputs,
                     tl_tensor** out) noexcept {
  return Guard(out, [&]() -> absl::Status {
    const Op op{def, {reinterpret_cast<Tensor* const*>(inputs.begin()), inputs.size()}, {}};
    TL_REQUIRE(ctx);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!op.inputs[i]) return InvalidArgument(def->type, ": '", def->inputs[i].name, "' is NULL");
    }
    TensorRef result;
    TL_RETURN_IF_ERROR(Dispatch(*Unwrap(ctx), op, &result));
    *out = Deliver(*Unwrap(ctx), std::move(result));
    return absl::OkStatus();
  });
}

TypedCall::TypedCall(const OpDef* def, tl_context* ctx) noexcept
    : def_(def), context_(Unwrap(ctx)) {
  Try([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    return absl::OkStatus();
  });
}

TypedCall::~TypedCall() = default;

template <typename Body>
TypedCall& TypedCall::Try(Body body) noexcept {
  if (error_) return *this;
  error_ = Guard([&] {
    const absl::Status status = body();
    return status.ok() ? status : Blame({def_, {}, {}}, status);
  });
  return *this;
}

TypedCall& TypedCall::Input(tl_tensor* input) noexcept {
  return Try([&]() -> absl::Status {
    const InputSpec& spec = def_->inputs[next_input_++];
    const bool is_shape = def_->Has(kShapeOperand) && next_input_ == def_->inputs.size();
    if (!input) {
      return spec.is_optional && !is_shape ? absl::OkStatus()
                                           : InvalidArgument("'", spec.name, "' is NULL");
    }
    if (inputs_.size() + 1 < next_input_) {
      return InvalidArgument("'", spec.name, "' needs '", def_->inputs[inputs_.size()].name,
                             "' too");
    }
    inputs_.push_back(Unwrap(input));
    return absl::OkStatus();
  });
}

TypedCall& TypedCall::NoInput() noexcept {
  ++next_input_;
  return *this;
}

TypedCall& TypedCall::Inputs(tl_tensor* const* inputs, size_t count) noexcept {
  return Try([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const TensorSpan list,
                        UnwrapAll(inputs, count, def_->inputs.back().name.c_str()));
    inputs_.insert(inputs_.end(), list.begin(), list.end());
    return absl::OkStatus();
  });
}

template <typename T, typename Make>
TypedCall& TypedCall::AddValue(T* value, Make make) noexcept {
  return Try([&]() -> absl::Status {
    if (!value) {
      attrs_.emplace_back();
    } else if constexpr (std::is_same_v<decltype(make()), absl::StatusOr<Attr>>) {
      TL_ASSIGN_OR_RETURN(attrs_.emplace_back(), make());
    } else {
      attrs_.emplace_back(make());
    }
    return absl::OkStatus();
  });
}

TypedCall& TypedCall::Default() noexcept {
  return AddValue(def_, [&] { return def_->attrs[attrs_.size()].default_value; });
}

TypedCall& TypedCall::Value(const int64_t* value) noexcept {
  return AddValue(value, [&] { return *value; });
}
TypedCall& TypedCall::Value(const double* value) noexcept {
  return AddValue(value, [&] { return *value; });
}
TypedCall& TypedCall::Value(const bool* value) noexcept {
  return AddValue(value, [&] { return *value; });
}
TypedCall& TypedCall::Value(const char* value) noexcept {
  return AddValue(value, [&] { return value; });
}
TypedCall& TypedCall::Value(const tl_dtype* value) noexcept {
  return AddValue(value, [&] { return DTypeAttr(*value); });
}
TypedCall& TypedCall::Value(tl_tensor* value) noexcept {
  return AddValue(value, [&] { return TensorAttr(value); });
}
TypedCall& TypedCall::Value(tl_function* value) noexcept {
  return AddValue(value, [&] { return FunctionAttr(value); });
}

TypedCall& TypedCall::ShapeValue(const int64_t* dims, int32_t rank) noexcept {
  return AddValue(def_, [&] { return ShapeAttr(dims, rank); });
}

template <typename Make>
TypedCall& TypedCall::AddList(const void* values, size_t count, Make make) noexcept {
  return Try([&]() -> absl::Status {
    const AttrSpec& spec = def_->attrs[attrs_.size()];
    if (!values && count > 0) return InvalidArgument("'", spec.name, "' is NULL");
    if (!values && spec.is_optional) {
      attrs_.emplace_back();
    } else {
      attrs_.emplace_back(make());
    }
    return absl::OkStatus();
  });
}

TypedCall& TypedCall::List(const int64_t* values, size_t count) noexcept {
  return AddList(values, count, [&] { return DimSpan(values, count); });
}

TypedCall& TypedCall::List(const double* values, size_t count) noexcept {
  return AddList(values, count, [&] {
    return Attr::List(AttrKind::kFloat, std::vector<Attr>(values, values + count));
  });
}

tl_status* TypedCall::Run(tl_tensor** outputs, size_t room) noexcept {
  size_t used = room;
  if (!error_) {
    error_ = Guard([&]() -> absl::Status {
      const Op op{def_, inputs_, attrs_};
      TL_RETURN_IF_ERROR(CheckSignature(op));
      const size_t count = NumOutputs(op);
      used = std::min(room, count);
      return RunInto(*context_, count, outputs, room,
                     [&](TensorRef* results) { return Dispatch(*context_, op, results); });
    });
  }
  if (error_ && outputs) std::fill_n(outputs, used, nullptr);
  return error_;
}

tl_status* TypedCall::Run(std::initializer_list<tl_tensor**> outputs) noexcept {
  constexpr size_t kMaxOutputs = 8;
  tl_tensor* results[kMaxOutputs];
  if (std::ranges::count(outputs, nullptr) > 0) {
    Try([] { return InvalidArgument("the output pointer is NULL"); });
  }
  Run(results, std::min(outputs.size(), kMaxOutputs));
  const tl_tensor* const* result = results;
  for (tl_tensor** out : outputs) {
    if (out) *out = error_ ? nullptr : const_cast<tl_tensor*>(*result++);
  }
  return error_;
}

}  // namespace tapeline
