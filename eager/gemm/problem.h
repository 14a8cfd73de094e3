// The shape and layout of a batch of matrix products. An index may be made of several axes, which
// lets broadcast batches and a convolution's windows be described without copying them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace tapeline {

// One axis, and its stride in elements in each of A, B and C. A stride may be zero or negative.
struct GemmAxis {
  int64_t size;
  int64_t a, b, c;
};

// Axes that count together like the digits of a number, the last one fastest.
class GemmIndex {
 public:
  static constexpr int kMaxAxes = 16;

  // Products are planned on every call, so the unused axes are neither cleared nor copied.
  GemmIndex() {}
  GemmIndex(std::initializer_list<GemmAxis> axes) {
    for (const GemmAxis& axis : axes) Append(axis);
  }
  GemmIndex(const GemmIndex& other) { *this = other; }
  GemmIndex& operator=(const GemmIndex& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    fastest_ = other.fastest_;
    num_slower_ = other.num_slower_;
    std::copy_n(other.slower_, num_slower_, slower_);
    return *this;
  }

  // Adds a faster axis. It merges with the one before if their strides allow.
  void Append(const GemmAxis& axis) {
    size_ *= axis.size;
    if (axis.size == 1) return;
    const bool merges = fastest_.a == axis.a * axis.size && fastest_.b == axis.b * axis.size &&
                        fastest_.c == axis.c * axis.size;
    if (!merges && fastest_.size != 1) slower_[num_slower_++] = fastest_;
    fastest_ = {merges ? fastest_.size * axis.size : axis.size, axis.a, axis.b, axis.c};
  }

  int64_t size() const { return size_; }
  const GemmAxis& fastest() const { return fastest_; }

  // Whether fastest() is the whole index.
  bool is_linear() const { return num_slower_ == 0; }

  // The offsets of `position` in A, B and C. `size` is the number of positions, from this one on,
  // before the fastest axis starts again.
  GemmAxis Locate(int64_t position) const {
    if (is_linear()) {
      return {size_ - position, position * fastest_.a, position * fastest_.b,
              position * fastest_.c};
    }
    GemmAxis found = {fastest_.size - position % fastest_.size, 0, 0, 0};
    const auto take_digit = [&](const GemmAxis& axis) {
      const int64_t digit = position % axis.size;
      position /= axis.size;
      found = {found.size, found.a + digit * axis.a, found.b + digit * axis.b,
               found.c + digit * axis.c};
    };
    take_digit(fastest_);
    for (int i = num_slower_ - 1; i >= 0; --i) take_digit(slower_[i]);
    return found;
  }

 private:
  int64_t size_ = 1;
  GemmAxis fastest_ = {1, 0, 0, 0};
  int num_slower_ = 0;
  GemmAxis slower_[kMaxAxes - 1];
};

// C(batch, row, column) = the sum over depth of A(batch, row, depth) * B(batch, depth, column).
struct GemmProblem {
  GemmIndex batch;
  GemmIndex rows;    // Has no stride in B.
  GemmIndex depth;   // Has no stride in C, and in B it advances evenly, as one axis would.
  GemmAxis columns;  // Has no stride in A.
  bool c_is_cold =
      false;  // Set if C, however small, is part of an array that the caches cannot hold.
};

}  // namespace tapeline
