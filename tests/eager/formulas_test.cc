// The elementary functions over their whole ranges, against the C library in long double.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iomanip>
#include <limits>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "eager/kernel.h"
#include "formulas/lanes.h"

namespace tapeline {
namespace {

using Real = long double;

constexpr int kSamples = 40000;
constexpr double kAllowedUlps = 4;
constexpr double kWrong = std::numeric_limits<double>::infinity();

struct Formula {
  const char* op;
  Real (*reference)(Real x, Real y);
  // Beyond these, the reference itself is too coarse.
  bool (*is_checked)(Real x) = [](Real) { return true; };
  double allowed_ulps = kAllowedUlps;
};

// By its recurrence, up to where a few terms of the asymptotic series are enough.
Real Digamma(Real x) {
  constexpr int kShift = 128;
  const Real y = x + kShift;
  const Real z = 1 / (y * y);
  Real sum =
      std::log(y) - 1 / (2 * y) - z * (1.0L / 12 - z * (1.0L / 120 - z * (1.0L / 252 - z / 240)));
  for (int k = kShift; k-- > 0;) sum -= 1 / (x + k);
  return sum;
}

// The same for its derivatives.
Real Polygamma(int n, Real x) {
  constexpr int kShift = 256;
  const auto inverse_power = [](Real base, int s) {
    Real power = 1;
    while (s-- > 0) power /= base;
    return power;
  };
  const Real y = x + kShift;
  const Real z = 1 / (y * y);
  const Real s = n + 1;
  const Real far = 1 - (s + 3) * (s + 4) * z / 42 * (1 - (s + 5) * (s + 6) * z / 40);
  Real sum = inverse_power(y, n + 1) *
             (y / n + 0.5L + s / (12 * y) * (1 - (s + 1) * (s + 2) * z / 60 * far));
  for (int k = kShift; k-- > 0;) sum += inverse_power(x + k, n + 1);
  return (n % 2 == 0 ? -1 : 1) * std::tgamma(s) * sum;
}

const Formula kFormulas[] = {
    {"Rsqrt", [](Real x, Real) { return 1 / std::sqrt(x); }},
    {"Exp", [](Real x, Real) { return std::exp(x); }},
    {"Expm1", [](Real x, Real) { return std::expm1(x); }},
    {"Sigmoid", [](Real x, Real) { return 1 / (1 + std::exp(-x)); }},
    {"Softplus", [](Real x, Real) { return x > 50 ? x : std::log1p(std::exp(x)); }},
    {"Log", [](Real x, Real) { return std::log(x); }},
    {"Log1p", [](Real x, Real) { return std::log1p(x); }},
    {"Log2", [](Real x, Real) { return std::log2(x); }},
    {"Log10", [](Real x, Real) { return std::log10(x); }},
    {"Sin", [](Real x, Real) { return std::sin(x); }},
    {"Cos", [](Real x, Real) { return std::cos(x); }},
    {"Tan", [](Real x, Real) { return std::tan(x); }},
    {"Asin", [](Real x, Real) { return std::asin(x); }},
    {"Acos", [](Real x, Real) { return std::acos(x); }},
    {"Atan", [](Real x, Real) { return std::atan(x); }},
    {"Sinh", [](Real x, Real) { return std::sinh(x); }},
    {"Cosh", [](Real x, Real) { return std::cosh(x); }},
    {"Tanh", [](Real x, Real) { return std::tanh(x); }},
    {"Asinh", [](Real x, Real) { return std::asinh(x); }},
    {"Acosh", [](Real x, Real) { return std::acosh(x); }},
    {"Atanh", [](Real x, Real) { return std::atanh(x); }},
    {"Erf", [](Real x, Real) { return std::erf(x); }},
    {"Erfc", [](Real x, Real) { return std::erfc(x); }},
    {"Gelu", [](Real x, Real) { return x * std::erfc(-x / std::sqrt(2.0L)) / 2; },
     [](Real x) { return !(x < -20); }, 8},  // not elementary, but a product
    {"Lgamma", [](Real x, Real) { return std::lgamma(x); }},
    {"Digamma", [](Real x, Real) { return Digamma(x); },
     [](Real x) { return x > 0 && std::abs(x - 1.46) > 0.05; }},
    {"Atan2", [](Real y, Real x) { return std::atan2(y, x); }},
    {"Hypot", [](Real x, Real y) { return std::hypot(x, y); }},
    {"Pow", [](Real x, Real y) { return std::pow(x, y); }},
};

template <typename T>
double UlpsOff(T got, Real exact) {
  using Limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(got) || std::isnan(exact))
    return std::isnan(got) == std::isnan(exact) ? 0 : kWrong;
  if (std::signbit(got) != std::signbit(exact)) return kWrong;
  if (std::isinf(got) || std::isinf(rounded) || exact == 0) return got == rounded ? 0 : kWrong;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(std::scalbn(std::abs(got - exact), Limits::digits - 1 - exponent));
}

// Arguments of every size, and many where formulas change over or cancel.
template <typename T>
T Sample(std::mt19937_64& random) {
  const double u = std::uniform_real_distribution<double>(-1, 1)(random);
  const int exponent = static_cast<int>(random() % 48);
  switch (random() % 7) {
    case 0:
      return std::bit_cast<T>(static_cast<typename FloatFormat<T>::Bits>(random()));
    case 1:
      return u * 4;
    case 2:
      return u * 30;
    case 3:
      return u * 1.2 * std::log(std::numeric_limits<T>::max());
    case 4:
      return std::round(std::ldexp(u, exponent)) * std::numbers::pi_v<Real> / 2;
    case 5:
      return 1 + std::ldexp(u, -exponent / 2);
    default:
      return std::ldexp(u, exponent - 32);
  }
}

template <typename T>
std::vector<T> Corners() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> corners;
  for (const T size :
       {T{0}, T{0.5}, T{1}, T{2}, T{2.5}, T{3}, T{200}, T{1e10}, Limits::denorm_min(),
        Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    corners.insert(corners.end(), {size, -size});
  }
  return corners;
}

template <typename T>
void ExpectAccurate(const Formula& formula, DType dtype) {
  std::vector<T> x;
  std::vector<T> y;
  const std::vector<T> corners = Corners<T>();
  for (const T first : corners) {
    x.insert(x.end(), corners.size(), first);
    y.insert(y.end(), corners.begin(), corners.end());
  }
  std::mt19937_64 random(sizeof(T));  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < kSamples; ++i) {
    x.push_back(Sample<T>(random));
    // Half of the second operands keep a power of the first in range.
    y.push_back(Sample<T>(random) / (i % 2 == 0 ? 1 : std::log(std::abs(x.back()))));
  }
  std::vector<T> out(x.size());
  const void* const in[] = {x.data(), y.data()};
  FindKernel(*FindOp(formula.op))->loops[Index(dtype)](out.data(), in, 0, std::ssize(out));
  for (size_t i = 0; i < x.size(); ++i) {
    if (!formula.is_checked(x[i])) continue;
    ASSERT_LE(UlpsOff(out[i], formula.reference(x[i], y[i])), formula.allowed_ulps)
        << std::setprecision(17) << "at " << x[i] << ", " << y[i] << " it gave " << out[i];
  }
}

class FormulaTest : public testing::TestWithParam<Formula> {};

TEST_P(FormulaTest, Float32IsAccurate) { ExpectAccurate<float>(GetParam(), DType::kFloat32); }
TEST_P(FormulaTest, Float64IsAccurate) { ExpectAccurate<double>(GetParam(), DType::kFloat64); }

template <typename T>
void ExpectPolygammaAccurate(DType dtype, int order) {
  std::mt19937_64 random(order);
  std::vector<T> x;
  while (x.size() < kSamples / 20) {
    const T sample = order == 1 ? Sample<T>(random) : std::abs(Sample<T>(random));
    if (sample > 0 || (sample > -100 && sample != std::floor(sample))) x.push_back(sample);
  }
  const T n = order;
  std::vector<T> out(x.size());
  const void* const in[] = {&n, x.data()};
  FindKernel(*FindOp("Polygamma"))->loops[Index(dtype)](out.data(), in, 1, std::ssize(out));
  for (size_t i = 0; i < x.size(); ++i) {
    ASSERT_LE(UlpsOff(out[i], Polygamma(order, x[i])), kAllowedUlps)
        << std::setprecision(17) << "order " << order << " at " << x[i] << " gave " << out[i];
  }
}

TEST(PolygammaTest, IsWithinFourUlps) {
  for (const int order : {1, 2, 3, 6, 13, 20, 21}) {
    ExpectPolygammaAccurate<float>(DType::kFloat32, order);
    ExpectPolygammaAccurate<double>(DType::kFloat64, order);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, FormulaTest, testing::ValuesIn(kFormulas),
                         [](const auto& info) { return std::string(info.param.op); });

}  // namespace
}  // namespace tapeline
