// A prepared call as a plain C function.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>

#include "c_api/ffi/c_signature.h"
#include "c_api/prepared_handle.h"
#include "tapeline/ffi.h"

namespace tapeline {
namespace {

// An integer of any dtype, extended as its sign asks.
int64_t LoadInteger(const void* value, DType dtype) {
  const int unused_bits = 64 - 8 * static_cast<int>(SizeOf(dtype));
  uint64_t bits = 0;
  std::memcpy(&bits, value, SizeOf(dtype));
  if (!IsSigned(dtype)) return static_cast<int64_t>(bits);
  return static_cast<int64_t>(bits << unused_bits) >> unused_bits;
}

void FillAsFailed(void* data, const Tensor& type) {
  for (int64_t i = 0; i < type.size(); ++i) {
    StoreDouble(IsFloat(type.dtype()) ? NAN : 0, type.dtype(),
                static_cast<char*>(data) + i * SizeOf(type.dtype()));
  }
}

absl::Status CheckFits(const CType& given, const Tensor& wanted, absl::string_view role,
                       size_t index) {
  if (given.dtype == wanted.dtype() && (given.role != CType::kValue || wanted.size() == 1)) {
    return absl::OkStatus();
  }
  return InvalidArgument(role, " ", index, " is ", ToString(wanted), ", but is given ",
                         given.role == CType::kValue ? "one " : "a pointer to ", Name(given.dtype));
}

class Closure {
 public:
  explicit Closure(std::unique_ptr<Prepared> prepared)
      : prepared_(std::move(prepared)),
        inputs_(prepared_->parameters().size()),
        outputs_(prepared_->outputs().size()),
        spares_(outputs_.size()) {}
  ~Closure() {
    if (closure_) ffi_closure_free(closure_);
  }

  absl::Status Bind(absl::string_view signature) {
    TL_RETURN_IF_ERROR(signature_.Parse(signature));
    return Match();
  }

  absl::Status MakeCode() {
    closure_ = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code_));
    if (closure_ &&
        ffi_prep_closure_loc(closure_, signature_.cif(), Enter, this, code_) == FFI_OK) {
      return absl::OkStatus();
    }
    return absl::ResourceExhaustedError("libffi cannot make a closure");
  }

  tl_c_function function() const { return reinterpret_cast<tl_c_function>(code_); }

  tl_status* TakeError() {
    const std::lock_guard lock(mutex_);
    return error_.release();
  }

 private:
  // Gives each argument its parameter, its output or, for a count, the value that it must have.
  absl::Status Match() {
    const TensorSpan parameters = prepared_->parameters();
    size_t input = 0;
    size_t output = 0;
    const auto skip_variables = [&] {
      while (input < parameters.size() && parameters[input]->is_variable()) ++input;
    };
    if (signature_.result().role == CType::kValue) {
      TL_RETURN_IF_ERROR(MatchOutput(signature_.result(), output++).status());
    }
    std::vector<size_t> counts;  // that wait for a pointer
    for (const CType& type : signature_.arguments()) {
      skip_variables();
      const Tensor* operand = nullptr;
      if (type.role == CType::kCount) counts.push_back(slots_.size());
      slots_.push_back(type.role == CType::kOutputPointer ? output : input);
      if (type.role == CType::kOutputPointer) {
        TL_ASSIGN_OR_RETURN(operand, MatchOutput(type, output++));
      } else if (type.role == CType::kInputPointer || type.role == CType::kValue) {
        if (input == parameters.size()) return InvalidArgument("it has too many inputs");
        TL_RETURN_IF_ERROR(CheckFits(type, *parameters[input], "parameter", input));
        operand = parameters[input++];
      }
      if (!operand || type.role == CType::kValue) continue;
      for (const size_t count : std::exchange(counts, {})) slots_[count] = operand->size();
    }
    skip_variables();
    if (!counts.empty()) return InvalidArgument("a count must come before a pointer");
    if (input < parameters.size()) return InvalidArgument("nothing gives parameter ", input);
    if (output < outputs_.size()) return InvalidArgument("nothing takes output ", output);
    return absl::OkStatus();
  }

  absl::StatusOr<const Tensor*> MatchOutput(const CType& type, size_t index) {
    if (index == outputs_.size()) return InvalidArgument("it has too many outputs");
    const Tensor& output = *prepared_->outputs()[index];
    TL_RETURN_IF_ERROR(CheckFits(type, output, "output", index));
    spares_[index].resize(output.view().bytes() / sizeof(CResult) + 1);
    outputs_[index] = spares_[index].data();
    return &output;
  }

  absl::Status Run(void** arguments) {
    size_t wrong = slots_.size();  // the first count that is wrong
    for (size_t i = 0; i < slots_.size(); ++i) {
      const CType& type = signature_.arguments()[i];
      const size_t slot = slots_[i];
      if (type.role == CType::kValue) {
        inputs_[slot] = arguments[i];
      } else if (type.role == CType::kInputPointer) {
        inputs_[slot] = *static_cast<void**>(arguments[i]);
      } else if (type.role == CType::kOutputPointer) {
        void* const given = *static_cast<void**>(arguments[i]);
        // After a wrong count, nobody knows how much room the caller has.
        outputs_[slot] = given && wrong > i ? given : spares_[slot].data();
      } else if (type.role == CType::kCount &&
                 LoadInteger(arguments[i], type.dtype) != static_cast<int64_t>(slot)) {
        wrong = std::min(wrong, i);
      }
    }
    if (wrong == slots_.size()) return prepared_->Run(inputs_, outputs_);
    return InvalidArgument("argument ", wrong, " should be ", slots_[wrong], ", but is ",
                           LoadInteger(arguments[wrong], signature_.arguments()[wrong].dtype));
  }

  static void Enter(ffi_cif*, void* result, void** arguments, void* user_data) noexcept {
    Closure& self = *static_cast<Closure*>(user_data);
    const std::lock_guard lock(self.mutex_);
    tl_status* const error = Guard([&] { return self.Run(arguments); });
    const tl_code code = error ? self.Fail(error) : TL_OK;
    const CType& type = self.signature_.result();
    if (type.role == CType::kCode) *static_cast<ffi_sarg*>(result) = code;
    if (type.role != CType::kValue) return;
    const CResult& value = self.spares_[0][0];
    if (type.dtype == DType::kFloat64) {
      *static_cast<double*>(result) = value.real;
    } else if (type.dtype == DType::kFloat32) {
      *static_cast<float*>(result) = value.single;
    } else {
      *static_cast<ffi_sarg*>(result) = LoadInteger(&value, type.dtype);
    }
  }

  tl_code Fail(tl_status* error) {
    Status owned(error, tl_status_release);
    for (size_t i = 0; i < outputs_.size(); ++i)
      FillAsFailed(outputs_[i], *prepared_->outputs()[i]);
    const tl_code code = tl_status_code(error);
    if (!error_) error_ = std::move(owned);
    return code;
  }

  using Status = std::unique_ptr<tl_status, decltype(&tl_status_release)>;

  const std::unique_ptr<Prepared> prepared_;
  CSignature signature_;
  std::vector<size_t> slots_;  // for each argument
  ffi_closure* closure_ = nullptr;
  void* code_ = nullptr;

  std::mutex mutex_;  // for a run of `prepared_`, and for the rest
  std::vector<const void*> inputs_;
  std::vector<void*> outputs_;
  std::vector<std::vector<CResult>> spares_;  // for the outputs that the caller has no room for
  Status error_{nullptr, tl_status_release};
};

}  // namespace

template <>
struct ObjectOf<tl_closure> : std::type_identity<Closure> {};

}  // namespace tapeline

using namespace tapeline;

tl_status* tl_closure_new(const tl_prepared* prepared, const char* signature, tl_closure** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(prepared);
    TL_REQUIRE(signature);
    TL_ASSIGN_OR_RETURN(std::unique_ptr<Prepared> own, Unwrap(prepared)->Clone());
    auto closure = std::make_unique<Closure>(std::move(own));
    if (const absl::Status status = closure->Bind(signature); !status.ok()) {
      return InvalidArgument("bad signature '", signature, "': ", status.message());
    }
    TL_RETURN_IF_ERROR(closure->MakeCode());
    *out = WrapAs<tl_closure>(closure.release());
    return absl::OkStatus();
  });
}

tl_c_function tl_closure_function(const tl_closure* closure) {
  return closure ? Unwrap(closure)->function() : nullptr;
}

tl_status* tl_closure_take_error(tl_closure* closure) {
  return closure ? Unwrap(closure)->TakeError() : nullptr;
}

void tl_closure_release(tl_closure* closure) { delete Unwrap(closure); }
