// Errors, owned handles, and lists of arguments.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "tapeline/tapeline.h"

namespace tl {

class Error : public std::runtime_error {
 public:
  Error(tl_code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  tl_code code() const { return code_; }

 private:
  tl_code code_;
};

namespace detail {

template <auto kRelease>
struct Releaser {
  void operator()(auto* handle) const { kRelease(handle); }
};
template <typename T, auto kRelease>
using Unique = std::unique_ptr<T, Releaser<kRelease>>;

[[noreturn, gnu::cold]] inline void Throw(tl_status* status) {
  const Unique<tl_status, tl_status_release> owned(status);
  throw Error(tl_status_code(status), tl_status_message(status));
}

}  // namespace detail

// Takes over the status of a C call, and throws it unless it is null.
inline void Check(tl_status* status) {
  if (status) [[unlikely]]
    detail::Throw(status);
}

// One reference to an object of the C ABI, or none.
template <typename T, T* (*kRetain)(T*), void (*kRelease)(T*)>
class Handle {
 public:
  Handle() = default;
  // Takes over a reference that the caller owns.
  explicit Handle(T* owned) : pointer_(owned) {}
  Handle(const Handle& other) : pointer_(kRetain(other.pointer_)) {}
  Handle(Handle&& other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~Handle() {
    if (pointer_) kRelease(pointer_);
  }

  T* get() const { return pointer_; }
  bool is_null() const { return pointer_ == nullptr; }
  // Where a C call may put a reference, while this is null.
  T** out() { return &pointer_; }

 private:
  T* pointer_ = nullptr;
};

// An argument that is a braced list or any contiguous range. It borrows the items. For an optional
// attribute, `{}` means that it is left out, and an empty range is an empty list.
template <typename T>
class List {
 public:
  List() = default;
  List(std::initializer_list<T> items) : List(items.begin(), items.size()) {}
  template <std::ranges::contiguous_range Range, typename Item = std::ranges::range_value_t<Range>>
    requires std::is_same_v<Item, T> || (std::is_base_of_v<T, Item> && sizeof(Item) == sizeof(T))
  List(const Range& items) : List(std::ranges::data(items), std::ranges::size(items)) {}

  const T* data() const { return data_; }
  size_t size() const { return size_; }
  int32_t rank() const { return static_cast<int32_t>(size_); }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }

 private:
  List(const T* data, size_t size) : data_(size > 0 ? data : &kNothing), size_(size) {}

  static inline const T kNothing{};
  const T* data_ = nullptr;
  size_t size_ = 0;
};

using Ints = List<int64_t>;
using Floats = List<double>;

namespace detail {

// Runs the body of a callback, from which no exception may escape.
tl_status* Catch(auto&& body) noexcept {
  try {
    body();
    return nullptr;
  } catch (const Error& error) {
    return tl_status_new(error.code() == TL_OK ? TL_UNKNOWN : error.code(), error.what());
  } catch (const std::exception& error) {
    return tl_status_new(TL_UNKNOWN, error.what());
  } catch (...) {
    return tl_status_new(TL_UNKNOWN, "a callback threw an exception");
  }
}

template <typename T>
void Delete(void* user_data) {
  delete static_cast<T*>(user_data);
}

// A struct of options with every default, whatever fields this version of the headers has.
template <typename Struct>
Struct Options() {
  Struct options{};
  options.struct_size = sizeof(options);
  return options;
}

// Makes a call whose last argument receives an owned handle.
template <typename T>
T* New(auto call, auto... arguments) {
  T* out = nullptr;
  Check(call(arguments..., &out));
  return out;
}

std::string TextOf(auto call, auto... arguments) {
  const Unique<tl_text, tl_text_release> text(New<tl_text>(call, arguments...));
  return {tl_text_data(text.get()), tl_text_size(text.get())};
}

}  // namespace detail

// Gives the name of the plugin's backend, or "".
inline std::string LoadPlugin(const std::string& path) {
  const char* backend = nullptr;
  Check(tl_plugin_load(path.c_str(), &backend));
  return backend ? backend : "";
}

inline std::vector<std::string> Backends() {
  std::vector<std::string> names;
  while (const char* name = tl_backend_name(names.size())) names.emplace_back(name);
  return names;
}

inline void SetDefaultBackend(const std::string& name) {
  Check(tl_set_default_backend(name.c_str()));
}

}  // namespace tl
