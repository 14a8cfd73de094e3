// Random ops. They have TensorFlow's distributions, and not its values.
#include <random>

#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

// Odd, so that two seeds are mixed without loss of the second.
constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;

// Each node has a generator of its own, as in TensorFlow.
Value NextKey(Node& n) {
  uint64_t seed = static_cast<uint64_t>(n.Int("seed", 0)) * kMixer + n.Int("seed2", 0);
  if (std::random_device device; seed == 0) seed = uint64_t{device()} << 32 | device();
  tl_generator* generator = nullptr;
  Check(tl_generator_new(Calculator(), seed, &generator));
  const Value state = Tensor::Share(tl_variable_handle(tl_generator_state(generator)));
  tl_generator_release(generator);
  return n.Op("NextRandomKey", {state});
}

Value KeyFrom(Node& n, const Value& seeds) {
  const Value both = n.Cast(seeds, TL_UINT64);
  const auto mixer = static_cast<int64_t>(kMixer);
  const Value first = n.Op("Mul", {n.Item(both, 0, 0), Tensor::Of({&mixer, 1}, {}, TL_UINT64)});
  return n.Op("Add", {first, n.Item(both, 0, 1)});
}

Results Draw(Node& n) {
  const Value key = n.type().starts_with("Stateless") ? KeyFrom(n, n.input(1)) : NextKey(n);
  if (n.type().ends_with("FullInt")) {
    return n.Cast(n.Shaped("RandomBits", {key}, n.input(0)), n.Type("dtype", TL_UINT64));
  }
  const tl_dtype dtype = n.Type("dtype", TL_FLOAT32);
  const bool is_uniform = n.type().ends_with("Uniform");
  const Value draws = n.Shaped(is_uniform ? "RandomUniform" : "RandomNormal", {key}, n.input(0),
                               {{"dtype", DType{dtype}}});
  if (!is_uniform || dtype == TL_FLOAT64) return draws;
  // TensorFlow's values are a bit coarser than ours, so that 1 + u stays below 2. Its old dropout,
  // which is floor(keep_prob + u), relies on that.
  const Value steps = n.Scalar(dtype == TL_FLOAT32   ? 0x1p23
                               : dtype == TL_FLOAT16 ? 0x1p10
                                                     : 0x1p7,
                               dtype);
  return n.Op("Div", {n.Op("Floor", {n.Op("Mul", {draws, steps})}), steps});
}

Results DrawIntegers(Node& n) {
  return n.Shaped("RandomInteger", {NextKey(n)}, n.input(0),
                  {{"low", n.ConstantInt(1)},
                   {"high", n.ConstantInt(2)},
                   {"dtype", DType{n.input(1).dtype()}}});
}

const DefineRules kRandomRules{
    {"RandomStandardNormal RandomUniform StatelessRandomNormal StatelessRandomUniform "
     "StatelessRandomUniformFullInt",
     Draw},
    {"RandomUniformInt", DrawIntegers},
};

}  // namespace
}  // namespace tapeline::graphdef::importer
