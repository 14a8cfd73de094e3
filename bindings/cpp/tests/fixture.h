// What the tests of the C++ binding share.
#pragma once

#include <gtest/gtest.h>

#include "tapeline/tapeline.hpp"

namespace tl {

using Doubles = std::vector<double>;

inline Tensor F64(const Doubles& values) { return Tensor::Vector<double>(values); }
inline Doubles Values(const Tensor& x) { return x.ToVector<double>(); }

// Runs once with each backend as the default, and fails a test that leaks a tensor.
class Binding : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { SetDefaultBackend(GetParam()); }
  void TearDown() override { EXPECT_EQ(tl_live_bytes(), live_bytes_); }

 private:
  int64_t live_bytes_ = tl_live_bytes();
};

inline testing::AssertionResult Fails(tl_code code, const char* part,
                                      const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    const bool fits =
        error.code() == code && std::string(error.what()).find(part) != std::string::npos;
    return testing::AssertionResult(fits) << tl_code_name(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "it did not fail";
}

}  // namespace tl
