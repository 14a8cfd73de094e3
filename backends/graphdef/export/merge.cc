#include "backends/graphdef/export/merge.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace tapeline::graphdef::exporter {
namespace {

struct Mismatch {};

// Gives `read(trial)` for each trial.
template <typename Read>
auto Each(const Read& read) {
  return Trials<decltype(read(0))>{read(0), read(1), read(2)};
}

template <typename T>
bool AreEqual(const Trials<T>& values) {
  return std::ranges::count(values, values[0]) == kTrials;
}

template <typename Read>
auto Same(const Read& read) {
  const auto values = Each(read);
  if (!AreEqual(values)) throw Mismatch{};
  return values[0];
}

std::string BytesOf(const Tensor& constant) {
  std::string bytes(constant.size() * tl_dtype_size(constant.dtype()), '\0');
  Check(tl_tensor_read(constant.get(), bytes.data(), bytes.size()));
  return bytes;
}

class Merger {
 public:
  Merger(const tl_backend_host& host, const std::vector<const char*>& keep, size_t unknowns)
      : host_(host), keep_(keep), unknowns_(unknowns) {}

  Listing Run(const Trials<std::optional<Listing>>& given) {
    const auto trials = Each([&](int t) { return given[t] ? &*given[t] : throw Mismatch{}; });
    Listing merged;
    merged.inputs = Symbols(Each([&](int t) { return &trials[t]->inputs; }));
    merged.unknowns.resize(unknowns_);
    for (size_t i = 0; i < merged.inputs.size(); ++i) {
      for (int64_t axis = 0; merged.inputs[i].has_rank() && axis < merged.inputs[i].rank();
           ++axis) {
        for (size_t unknown = 0; unknown < unknowns_; ++unknown) {
          const auto is_it =
              Each([&](int t) { return trials[t]->inputs[i].dim(axis) == TrialSize(t, unknown); });
          if (is_it[0] && AreEqual(is_it)) merged.unknowns[unknown] = InputAxis{i, axis};
        }
      }
    }
    const size_t count = Same([&](int t) { return trials[t]->steps.size(); });
    for (size_t i = 0; i < count; ++i) {
      merged.steps.push_back(OfSteps(Each([&](int t) { return &trials[t]->steps[i]; })));
    }
    merged.outputs = Symbols(Each([&](int t) { return &trials[t]->outputs; }));
    return merged;
  }

 private:
  // A symbol must play the same part in every trial.
  std::vector<Tensor> Symbols(const Trials<const std::vector<Tensor>*>& lists) {
    std::vector<Tensor> merged(Same([&](int t) { return lists[t]->size(); }));
    for (size_t i = 0; i < merged.size(); ++i) {
      const auto symbols = Each([&](int t) { return &(*lists[t])[i]; });
      if (!known_.contains(symbols[0]->get())) {
        const Tensor symbol = NewSymbol(symbols);
        for (const Tensor* each : symbols) known_.try_emplace(each->get(), symbol);
      }
      merged[i] = Tensor::Share(Same([&](int t) { return known_[symbols[t]->get()].get(); }));
    }
    return merged;
  }

  Tensor NewSymbol(const Trials<const Tensor*>& symbols) const {
    const auto dims = Each([&](int t) { return symbols[t]->shape().dims; });
    Shape shape{dims[0], Same([&](int t) { return symbols[t]->shape().rank; })};
    if (AreEqual(dims)) return *symbols[0];
    if (tl_tensor_variable(symbols[0]->get())) throw Mismatch{};
    for (size_t axis = 0; axis < shape.dims.size(); ++axis) {
      if (!AreEqual(Each([&](int t) { return dims[t][axis]; }))) shape.dims[axis] = TL_UNKNOWN_DIM;
    }
    return ParametersLike(trace_.get(), {*symbols[0]}, {shape})[0];
  }

  std::shared_ptr<const Listing> Nested(const Trials<std::optional<Listing>>& trials) const {
    return std::make_shared<Listing>(Merger(host_, keep_, unknowns_).Run(trials));
  }

  Step OfSteps(const Trials<const Step*>& steps) {
    Step merged{.type = Same([&](int t) { return steps[t]->type; }),
                .place = steps[0]->place,
                .inputs = Symbols(Each([&](int t) { return &steps[t]->inputs; })),
                .outputs = Symbols(Each([&](int t) { return &steps[t]->outputs; }))};
    if (merged.type.ends_with("Vjp")) {
      merged.parts = Nested(Each([&](int t) { return Expand(host_, *steps[t], keep_); }));
      return merged;
    }
    for (const auto& [name, attr] : steps[0]->attrs) {
      Same([&](int t) { return steps[t]->Has(name.c_str()); });
      merged.attrs[name] = Make<tl_attr>(tl_attr_copy, attr.get());
      MergeAttr(steps, name.c_str(), merged);
    }
    return merged;
  }

  void MergeAttr(const Trials<const Step*>& steps, const char* name, Step& merged) const {
    const tl_attr* const attr = merged.attrs[name].get();
    switch (tl_attr_get_kind(attr)) {
      case TL_ATTR_FUNCTION:
        merged.bodies[name] = Nested(
            Each([&](int t) { return std::optional(Listing(host_, steps[t]->Function(name))); }));
        return;
      case TL_ATTR_TENSOR:
        Same([&](int t) { return BytesOf(steps[t]->Constant(name)); });
        return;
      case TL_ATTR_FLOAT:
        if (const auto values = Each([&](int t) { return steps[t]->Float(name); });
            !AreEqual(Each([&](int t) { return std::bit_cast<uint64_t>(values[t]); }))) {
          merged.varying[name] = {Fit(values)};
        }
        return;
      case TL_ATTR_INT:
      case TL_ATTR_SHAPE:
        if (const auto lists = Each([&](int t) { return steps[t]->Ints(name); });
            !AreEqual(lists)) {
          for (size_t i = 0; i < Same([&](int t) { return lists[t].size(); }); ++i) {
            merged.varying[name].push_back(
                Fit(Each([&](int t) { return static_cast<double>(lists[t][i]); })));
          }
        }
        return;
      case TL_ATTR_BOOL:
        Same([&](int t) { return steps[t]->Bool(name); });
        return;
      case TL_ATTR_STRING:
        Same([&](int t) { return steps[t]->String(name); });
        return;
      default:
        return;
    }
  }

  SizeFormula Fit(const Trials<double>& values) const {
    const std::optional<SizeFormula> formula = SizeFormula::Fit(values, unknowns_);
    return formula ? *formula : throw Mismatch{};
  }

  const tl_backend_host& host_;
  const std::vector<const char*>& keep_;
  size_t unknowns_;
  Owned<tl_context> trace_ = Make<tl_context>(tl_body_tracer_new, Calculator(), "symbols");
  std::unordered_map<const tl_tensor*, Tensor> known_;
};

}  // namespace

std::optional<Listing> Merge(const tl_backend_host& host, const std::vector<const char*>& keep,
                             const Trials<std::optional<Listing>>& trials, size_t unknowns) try {
  return Merger(host, keep, unknowns).Run(trials);
} catch (const Mismatch&) {
  return std::nullopt;
}

}  // namespace tapeline::graphdef::exporter
