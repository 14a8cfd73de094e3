// Generators: one seed is one sequence, however the draws are run.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <thread>

#include "tests/conformance/fixtures.h"
#include "tests/conformance/releases.h"

namespace tapeline::conformance {
namespace {

using Generator = Handle<tl_generator>;

Generator Seeded(tl_context* ctx, uint64_t seed) {
  return New<tl_generator>(tl_generator_new, ctx, seed);
}

Tensor Normal(tl_context* ctx, tl_generator* generator, int64_t size = 5) {
  return Do(tl_generator_normal, ctx, generator, &size, 1, TL_FLOAT32);
}

Tensors OneOfEachDraw(tl_context* ctx, tl_generator* generator) {
  const int64_t size = 40;
  return {Normal(ctx, generator), Do(tl_generator_uniform, ctx, generator, &size, 1, TL_FLOAT64),
          Do(tl_generator_integer, ctx, generator, &size, 1, -5, 1000, TL_INT32),
          Do(tl_generator_permutation, ctx, generator, size),
          Do(tl_generator_dropout, ctx, generator, Filled(TL_FLOAT32, {size}, 1), 0.5)};
}

double CorrelationOfNormals(const Doubles& x, const Doubles& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) / static_cast<double>(x.size());
}

TEST_P(ModelTest, EachCallDrawsAfreshAndFollowsTheEagerSequence) {
  const Generator generator = Seeded(eager_, 7);
  const Generator twin = Seeded(eager_, 7);
  const Callable draw =
      Build([&](tl_context* ctx, const Tensors&) { return OneOfEachDraw(ctx, generator); }, {});
  std::set<Doubles> seen;
  for (int call = 0; call < 3; ++call) {
    const Tensors drawn = draw({});
    const Tensors expected = OneOfEachDraw(eager_, twin);
    for (size_t i = 0; i < drawn.size(); ++i) {
      EXPECT_TRUE(Holds(drawn[i], Values(expected[i])));
      EXPECT_TRUE(seen.insert(Values(drawn[i])).second) << "draw " << i << " came again";
    }
  }
}

TEST_P(ModelTest, ADrawThatIsNotUsedStillAdvancesTheGenerator) {
  const Generator generator = Seeded(eager_, 7);
  const Generator twin = Seeded(eager_, 7);
  Run([&](tl_context* ctx, const Tensors&) { return Normal(ctx, generator), Tensors{}; },
      Tensors{});
  Normal(eager_, twin);
  EXPECT_TRUE(Holds(Normal(eager_, generator), Values(Normal(eager_, twin))));
}

TEST_P(ModelTest, ARestoredOrReseededGeneratorGoesOnExactly) {
  const Generator generator = Seeded(eager_, 1);
  const Callable draw =
      Build([&](tl_context* ctx, const Tensors&) { return Tensors{Normal(ctx, generator)}; }, {});
  const Doubles first = Values(draw({})[0]);
  const Tensor saved = Do(tl_read_variable, eager_, tl_generator_state(generator));
  const Doubles second = Values(draw({})[0]);

  Check(tl_assign_variable(eager_, tl_generator_state(generator), saved));
  EXPECT_TRUE(Holds(draw({})[0], second));
  const Generator loaded = New<tl_generator>(tl_generator_over, NewVariable(eager_, saved));
  EXPECT_TRUE(Holds(Normal(eager_, loaded), second));
  Check(tl_generator_seed(eager_, generator, 1));
  EXPECT_TRUE(Holds(draw({})[0], first));
}

TEST_P(ModelTest, SplitsNeighbouringSeedsAndSuccessiveDrawsAreUncorrelated) {
  constexpr int64_t kSize = 40000;
  const Generator parent = Seeded(eager_, 0);
  const Tensors draws = Run(
      [&](tl_context* ctx, const Tensors&) {
        const Generator first = New<tl_generator>(tl_generator_split, ctx, parent);
        const Generator second = New<tl_generator>(tl_generator_split, ctx, parent);
        return Tensors{Normal(ctx, parent, kSize),         Normal(ctx, parent, kSize),
                       Normal(ctx, first, kSize),          Normal(ctx, second, kSize),
                       Normal(ctx, Seeded(ctx, 1), kSize), Normal(ctx, Seeded(ctx, 2), kSize)};
      },
      Tensors{});
  for (size_t i = 0; i < draws.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      EXPECT_NEAR(CorrelationOfNormals(Values(draws[i]), Values(draws[j])), i == j ? 1 : 0,
                  5 / std::sqrt(kSize));
    }
  }
}

TEST_P(ModelTest, DropoutsGradientUsesTheSameMask) {
  const Generator generator = Seeded(eager_, 3);
  const Tensors results = Run(
      [&](tl_context* ctx, const Tensors& in) {
        const Context tape = Tape(ctx, in);
        const Tensor dropped = Do(tl_generator_dropout, tape, generator, in[0], 0.75);
        return Tensors{dropped, Gradients(tape, {dropped}, in)[0]};
      },
      Tensors{Filled(TL_FLOAT32, {4000}, 1)});
  const Doubles dropped = Values(results[0]);
  EXPECT_NEAR(std::ranges::count(dropped, 4), 1000, 120);
  EXPECT_EQ(std::ranges::count(dropped, 4) + std::ranges::count(dropped, 0), 4000);
  EXPECT_TRUE(Holds(results[1], dropped));
}

TEST_F(EagerTest, DrawsDoNotDependOnTheNumberOfThreads) {
  const Tensor shared = Normal(eager_, Seeded(eager_, 5), 100001);
  EXPECT_TRUE(Holds(Normal(Eager(1), Seeded(eager_, 5), 100001), Values(shared)));
}

TEST_F(EagerTest, ThreadsThatShareAGeneratorNeverGetTheSameKey) {
  constexpr size_t kDraws = 2000;
  const Generator generator = Seeded(eager_, 5);
  std::vector<uint64_t> keys(2 * kDraws);
  const auto take = [&](size_t first) {
    for (size_t i = first; i < first + kDraws; ++i) {
      keys[i] = Bits<uint64_t>(Do(tl_next_random_key, eager_, tl_generator_state(generator)))[0];
    }
  };
  std::thread other(take, kDraws);
  take(0);
  other.join();
  EXPECT_EQ(std::set(keys.begin(), keys.end()).size(), keys.size());
}

TEST_F(EagerTest, EveryPermutationIsEquallyLikely) {
  const Generator generator = Seeded(eager_, 11);
  std::multiset<Doubles> seen;
  for (int i = 0; i < 6000; ++i)
    seen.insert(Values(Do(tl_generator_permutation, eager_, generator, 3)));
  Doubles order = {0, 1, 2};
  do {
    EXPECT_NEAR(seen.count(order), 1000, 120);
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(EagerTest, GeneratorsRefuseBadArguments) {
  const Generator generator = Seeded(eager_, 0);
  const Variable real = NewVariable(eager_, Scalar(1));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"generator"}, [&] { Normal(eager_, nullptr); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"ctx"}, [&] { Normal(nullptr, generator); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"-3"}, [&] { Normal(eager_, generator, -3); }));
  EXPECT_TRUE(Fails(TL_INVALID_ARGUMENT, {"generator"},
                    [&] { New<tl_generator>(tl_generator_split, eager_, nullptr); }));
  EXPECT_TRUE(
      Fails(TL_INVALID_ARGUMENT, {"uint64"}, [&] { New<tl_generator>(tl_generator_over, real); }));
}

}  // namespace
}  // namespace tapeline::conformance
