// Random numbers. A generator becomes TensorFlow's own, and a draw stays a function of its key, so
// that the gradient of dropout draws the same mask again.
#include <cmath>

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {
namespace {

Results NextKey(const Site& s) {
  return Op("RandomUniformInt", {s.graph.Vector({}), s.graph.Int(0), s.graph.Int(INT64_MAX)});
}

// An array of keys seeds one draw for all of them.
Term Draw(const char* type, const Term& keys, const Term& shape, tl_dtype dtype) {
  Graph& graph = *keys.graph;
  const Term flat = Reshape(Cast(keys, TL_INT64), graph.Vector({-1}));
  const Term seed = Concat({Reduce("Sum", flat, Dims{0}, true), graph.Vector({0})});
  return Op(type, {shape, seed}, {{"dtype", Type{dtype}}});
}

Term DrawForEachKey(const Site& s, const char* type, const Term& shape, tl_dtype dtype) {
  return Draw(type, s[0], Concat({s.ShapeOf(0), shape}), dtype);
}

Term Bits(const Site& s, const Term& shape) {
  return DrawForEachKey(s, "StatelessRandomUniformFullInt", shape, TL_UINT64);
}

Results Floats(const Site& s) {
  const char* type =
      s.step.type == "RandomUniform" ? "StatelessRandomUniform" : "StatelessRandomNormal";
  return DrawForEachKey(s, type, s.ShapeOperand(1), s.result().dtype());
}

// The bias of the remainder is at most the range over 2^64.
Results Integers(const Site& s) {
  const uint64_t range = static_cast<uint64_t>(s.step.Int("high")) - s.step.Int("low");
  const Term rest = Op("FloorMod", {Bits(s, s.ShapeOperand(1)),
                                    s.graph.Int(static_cast<int64_t>(range), TL_UINT64)});
  return Cast(rest, TL_INT64) + s.graph.Int(s.step.Int("low"));
}

Results Permutation(const Site& s) {
  const int64_t count = s.step.Int("count");
  const Term keys = Cast(Bits(s, s.graph.Vector({count})), TL_INT64);
  return s.graph.AddAll("TopKV2", {keys, s.graph.Int(count, TL_INT32)}, {},
                        {{TL_INT64}, {TL_INT32}})[1];
}

Results Dropout(const Site& s) {
  const double rate = s.step.Float("rate");
  const Term draws = Draw("StatelessRandomUniform", s[1], s.ShapeOf(0), TL_FLOAT32);
  const Term scaled = s[0] * Like(s[0], rate < 1 ? 1 / (1 - rate) : 0);
  return Select(draws < Like(draws, rate), Like(s[0], 0), scaled);
}

const DefineForms kRandomForms{
    {"NextRandomKey", kAsTheyAre, NextKey},
    {"RandomBits", kAsTheyAre, [](const Site& s) -> Results { return Bits(s, s.ShapeOperand(1)); }},
    {"RandomNormal RandomUniform", kAsTheyAre, Floats},
    {"RandomInteger", kAsTheyAre, Integers},
    {"RandomPermutation", kAsTheyAre, Permutation},
    {"Dropout DropoutGrad", kHalves, Dropout},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter
