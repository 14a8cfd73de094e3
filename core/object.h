// Intrusive reference counting, which lets a C handle be a plain pointer to its object.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace tapeline {

// Starts with one reference, which its maker owns.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  void Retain() const { references_.fetch_add(1, std::memory_order_relaxed); }

  void Release() const {
    // The last owner needs no atomic write, and most tensors only ever have one.
    if (IsUnique() || references_.fetch_sub(1, std::memory_order_acq_rel) == 1) Destroy();
  }

  bool IsUnique() const { return references_.load(std::memory_order_acquire) == 1; }

 protected:
  virtual ~Object() = default;
  virtual void Destroy() const { delete this; }

 private:
  mutable std::atomic<int32_t> references_{1};
};

// Owns one reference to an Object, or nothing.
template <typename T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(const Ref& other) : Ref(Share(other.object_)) {}
  Ref(Ref&& other) noexcept : object_(other.Leak()) {}
  template <typename U>
    requires std::is_convertible_v<U*, T*>
  Ref(Ref<U> other) : object_(other.Leak()) {}
  ~Ref() {
    if (object_) object_->Release();
  }

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  // Takes over a reference that the caller owns.
  static Ref Adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }

  // Adds a reference.
  static Ref Share(T* object) {
    if (object) object->Retain();
    return Adopt(object);
  }

  // Hands the reference to the caller.
  T* Leak() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

template <typename T, typename... Args>
Ref<T> MakeRef(Args&&... args) {
  return Ref<T>::Adopt(new T(std::forward<Args>(args)...));
}

template <typename T>
Ref<T> Share(T* object) {
  return Ref<T>::Share(object);
}

}  // namespace tapeline
