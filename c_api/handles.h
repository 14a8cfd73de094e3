// Translation between the C ABI's handles and the library's objects, for the files of this folder.
#pragma once

#include <cstddef>
#include <exception>
#include <initializer_list>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/context.h"
#include "core/function.h"
#include "ops/dispatch.h"
#include "tapeline/base.h"
#include "tapeline/tensor.h"

namespace tapeline {

// A handle is the address of its object. Each kind is declared with a specialisation of this.
template <typename Handle>
struct ObjectOf;
template <>
struct ObjectOf<tl_tensor> : std::type_identity<Tensor> {};
template <>
struct ObjectOf<tl_variable> : std::type_identity<Tensor> {};
template <>
struct ObjectOf<tl_context> : std::type_identity<Context> {};
template <>
struct ObjectOf<tl_function> : std::type_identity<const Function> {};

template <typename Handle>
auto* Unwrap(const Handle* handle) {
  return reinterpret_cast<typename ObjectOf<Handle>::type*>(const_cast<Handle*>(handle));
}

template <typename Handle>
Handle* WrapAs(const typename ObjectOf<Handle>::type* object) {
  return const_cast<Handle*>(reinterpret_cast<const Handle*>(object));
}

inline tl_tensor* Wrap(const Tensor* tensor) { return WrapAs<tl_tensor>(tensor); }
inline tl_context* Wrap(const Context* context) { return WrapAs<tl_context>(context); }
inline tl_function* Wrap(const Function* function) { return WrapAs<tl_function>(function); }
inline tl_tensor* const* Wrap(TensorSpan tensors) {
  return reinterpret_cast<tl_tensor* const*>(tensors.data());
}

template <typename Handle>
Handle* RetainHandle(Handle* handle) {
  if (handle) Unwrap(handle)->Retain();
  return handle;
}

template <typename Handle>
void ReleaseHandle(Handle* handle) {
  if (handle) Unwrap(handle)->Release();
}

// An error as a status that the caller owns. It cannot fail.
tl_status* ExportError(const absl::Status& error) noexcept;
// The status for the exception that is being handled.
tl_status* ExportException() noexcept;
inline tl_status* Export(const absl::Status& status) {
  return status.ok() ? nullptr : ExportError(status);
}
// Takes over a status that a callback returned.
absl::Status Import(tl_status* status);

// Runs the body of an exported call, and lets no exception out.
template <typename Body>
tl_status* Guard(Body&& body) noexcept {
  try {
    return Export(body());
  } catch (...) {
    return ExportException();
  }
}

// The same, for a call with `count` handle outputs, which the body sets last of all. After a
// failure they are NULL. They are not cleared before, since they may also be the call's inputs.
template <typename Handle, typename Body>
tl_status* Guard(Handle** out, size_t count, Body&& body) noexcept {
  tl_status* status = Guard([&]() -> absl::Status {
    if (!out && count > 0) return InvalidArgument("the output pointer is NULL");
    return body();
  });
  for (size_t i = 0; status && out && i < count; ++i) out[i] = nullptr;
  return status;
}

template <typename Handle, typename Body>
tl_status* Guard(Handle** out, Body&& body) noexcept {
  return Guard(out, 1, std::forward<Body>(body));
}

// Returns INVALID_ARGUMENT, naming the parameter, if a pointer is NULL.
#define TL_REQUIRE(pointer) \
  if (!(pointer)) return ::tapeline::InvalidArgument("'" #pointer "' is NULL")

// Refuses a NULL array that should have items.
#define TL_REQUIRE_ARRAY(pointer, count) \
  if ((count) > 0) TL_REQUIRE(pointer)

// Checks an array of tensors, and each of them, for NULL.
absl::StatusOr<TensorSpan> UnwrapAll(tl_tensor* const* tensors, size_t count, const char* name);
// Each op recurses through a chain of contexts, so its length is bounded.
absl::Status CheckNesting(const Context& parent);
absl::StatusOr<DType> ToDType(tl_dtype dtype);
absl::StatusOr<Shape> ToShape(const int64_t* dims, int32_t rank, bool allow_unknown);

// `dims` holds the dimensions of all of them, one after another.
absl::StatusOr<Types> ToTypes(const tl_dtype* dtypes, const int32_t* ranks, const int64_t* dims,
                              size_t count, bool allow_unknown);

// Hands a result to the caller, or to the pool that `context` is in. It may be null.
inline tl_tensor* Deliver(const Context& context, TensorRef result) {
  Context* pool = context.pool();
  return Wrap(pool && result ? static_cast<Pool*>(pool)->Keep(std::move(result)) : result.Leak());
}
// The same for several: all of them, or none if memory runs out.
void DeliverAll(const Context& context, absl::Span<TensorRef> results, tl_tensor** out);

// Runs a call whose `count` results go to an array with `room` slots. Spare slots are not touched.
absl::Status RunInto(const Context& context, size_t count, tl_tensor** out, size_t room,
                     absl::FunctionRef<absl::Status(TensorRef* results)> call);

// Takes a reference to each output that a callback has set, reading any that is a variable.
absl::StatusOr<TensorRefs> TakeOutputs(Context& context, absl::Span<tl_tensor* const> outputs);

// A new text that the caller owns.
tl_text* NewText(std::string text);

// The user data of a callback. Make one first thing in a call, so that it is freed on every path.
class UserData {
 public:
  UserData(void* data, tl_destructor destructor) : data_(data), destructor_(destructor) {}
  UserData(UserData&& other) noexcept
      : data_(other.data_), destructor_(std::exchange(other.destructor_, nullptr)) {}
  ~UserData() {
    if (destructor_) destructor_(data_);
  }

  void* get() const { return data_; }

 private:
  void* data_;
  tl_destructor destructor_;
};

// That of a struct of callbacks, which may be NULL, or too short to have any.
template <typename Callbacks>
UserData UserDataOf(const Callbacks* given) {
  if (!given || given->struct_size < offsetof(Callbacks, destructor) + sizeof(tl_destructor)) {
    return {nullptr, nullptr};
  }
  return {given->user_data, given->destructor};
}

// Keeps user data for as long as it is referred to.
struct SharedUserData final : Object {
  explicit SharedUserData(UserData owned) : data(std::move(owned)) {}
  UserData data;
};

// Copies the fields of an options struct that the caller's version has. `given` may be NULL.
absl::Status CopyOptions(const void* given, void* options, size_t size);
template <typename Options>
absl::StatusOr<Options> ReadOptions(const Options* given) {
  Options options{};
  TL_RETURN_IF_ERROR(CopyOptions(given, &options, sizeof(options)));
  return options;
}

}  // namespace tapeline
