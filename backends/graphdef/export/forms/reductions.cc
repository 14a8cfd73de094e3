// Reductions, statistics, and running sums and products.
#include <cmath>

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {
namespace {

Term AxesOf(const Site& s) {
  if (s.step.Has("axes")) return s.graph.Vector(s.step.Ints("axes"), TL_INT32);
  const Tensor& x = s.symbol(0);
  return x.has_rank() ? s.graph.Vector(Sequence(0, x.rank()), TL_INT32) : AllAxes(s[0]);
}

// With the step's own axes, and its `keepdims`.
Term Reduced(const Site& s, const char* type, const Term& x) {
  return Reduce(type, x, AxesOf(s), s.step.Bool("keepdims"));
}

Results Reduction(const Site& s) { return Reduced(s, s.step.type.c_str(), s[0]); }

// No elements give the least or the greatest value of the dtype, and not of the widened one.
Results Extreme(const Site& s) {
  const Term extreme = Reduced(s, s.step.type.c_str(), s[0]);
  const tl_dtype dtype = s.result().dtype();
  if (IsFloat(dtype) || dtype == extreme.dtype) return extreme;
  const bool is_max = s.step.type == "Max";
  const double farthest = is_max ? (dtype == TL_BOOL ? 0 : -INFINITY) : INFINITY;
  return Op(is_max ? "Maximum" : "Minimum",
            {extreme, Cast(s.graph.Scalar(farthest, dtype), extreme.dtype)});
}

Results Spread(const Site& s) {
  const Term deviation = s[0] - Reduce("Mean", s[0], AxesOf(s), true);
  const Term dims = Gather(s.ShapeOf(0), Op("FloorMod", {AxesOf(s), Op("Rank", {s[0]})}), 0);
  const Term count = Cast(Reduce("Prod", dims, Dims{0}, false), s[0].dtype);
  const Term freedom =
      Op("Maximum", {count - Like(count, s.step.Float("correction")), Like(count, 0)});
  const Term variance = Reduced(s, "Sum", deviation * deviation) / freedom;
  return s.step.type == "Std" ? Op("Sqrt", {variance}) : variance;
}

Results LogSumExp(const Site& s) {
  const Term peak = Reduce("Max", s[0], AxesOf(s), true);
  const Term shift = Select(Op("IsFinite", {peak}), peak, Like(peak, 0));
  const Term sum = Reduced(s, "Sum", Op("Exp", {s[0] - shift}));
  return Op("Log", {sum}) + Reshape(shift, ShapeOf(sum));
}

// The first element that is the extreme, or NaN.
Results FindExtreme(const Site& s) {
  const bool flattens = !s.step.Has("axis");
  const Term x = flattens ? Reshape(s[0], s.graph.Vector({-1})) : s[0];
  const int64_t axis = flattens ? 0 : s.step.Int("axis");
  const Term extreme = Reduce(s.step.type == "ArgMax" ? "Max" : "Min", x, Dims{axis}, true);
  const Term found = IsFloat(x.dtype) ? Or(Equal(x, extreme), Op("IsNan", {x})) : Equal(x, extreme);
  const Term first = Op("ArgMax", {Cast(found, TL_INT32), s.graph.Int(axis, TL_INT32)},
                        {{"output_type", Type{TL_INT64}}});
  if (!s.step.Bool("keepdims")) return first;
  return flattens ? Reshape(first, s.graph.Vector(Dims(s.symbol(0).rank(), 1)))
                  : ExpandDims(first, axis);
}

Results Accumulate(const Site& s) {
  const bool is_sum = s.step.type == "CumSum";
  const bool reverse = s.step.Bool("reverse");
  const int64_t axis = s.step.Int("axis");
  const Term all = Op(is_sum ? "Cumsum" : "Cumprod", {s[0], s.graph.Int(axis, TL_INT32)},
                      {{"reverse", reverse}});
  if (!s.step.Bool("include_initial")) return all;
  const Term initial = Reduce(is_sum ? "Sum" : "Prod", Slice(all, axis, 0, 0), Dims{axis}, true);
  return reverse ? Concat({all, initial}, axis) : Concat({initial, all}, axis);
}

// Each round doubles the number of earlier elements that each one has taken in.
Results LinearRecurrence(const Site& s) {
  const int64_t axis = s.step.Int("axis");
  const int64_t size = s.symbol(0).dim(axis);
  if (size == TL_UNKNOWN_DIM) Refuse("the size of its axis must be known");
  const auto forwards = [&](const Term& x) {
    return s.step.Bool("reverse") ? Op("ReverseV2", {x, s.graph.Vector({axis})}) : x;
  };
  Term y = forwards(s[0]);
  Term links = forwards(s[1]);
  for (int64_t reach = 1; reach < size; reach *= 2) {
    const Term later =
        Slice(y, axis, reach, size) + Op("MulNoNan", {links, Slice(y, axis, 0, -reach)});
    y = Concat({Slice(y, axis, 0, reach), later}, axis);
    links = Slice(links, axis, reach, size) * Slice(links, axis, 0, -reach);
  }
  return forwards(y);
}

const DefineForms kReductionForms{
    {"Mean Prod Sum", kBits, Reduction},
    {"Max Min", kValues, Extreme},
    {"All Any", kHalves,
     [](const Site& s) -> Results { return Reduced(s, s.step.type.c_str(), Cast(s[0], TL_BOOL)); }},
    {"CountNonzero", kHalves,
     [](const Site& s) -> Results {
       return Reduced(s, "Sum", Cast(Cast(s[0], TL_BOOL), TL_INT64));
     },
     true},
    {"Std Var", kHalves, Spread, true},
    {"LogSumExp", kHalves, LogSumExp, true},
    {"ArgMax ArgMin", kValues, FindExtreme},
    {"CumProd CumSum", kBits, Accumulate},
    {"LinearRecurrence", kHalves, LinearRecurrence},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter
