#include "backends/graphdef/export/any_size.h"

#include <algorithm>
#include <functional>

#include "backends/graphdef/export/merge.h"

namespace tapeline::graphdef::exporter {
namespace {

using Group = std::vector<InputAxis>;
using Groups = std::vector<Group>;

// Beyond this, the pairs of a group's members are too many to try.
constexpr size_t kMostPaired = 12;

// The parts of a group that are likely to be free of the rest.
Groups PartsOf(const Group& group) {
  std::map<int64_t, Group> by_axis;
  for (const InputAxis& member : group) by_axis[member.axis].push_back(member);
  Groups parts;
  for (const auto& [axis, members] : by_axis) parts.push_back(members);
  for (size_t i = 0; i < group.size() && group.size() <= kMostPaired; ++i) {
    for (size_t j = i; j < group.size(); ++j) {
      parts.push_back(i == j ? Group{group[i]} : Group{group[i], group[j]});
    }
  }
  std::erase_if(parts, [&](const Group& part) { return part.size() == group.size(); });
  return parts;
}

class Expander {
 public:
  Expander(const tl_backend_host& host, const Step& step, const std::vector<const char*>& keep)
      : host_(host), step_(step), keep_(keep) {}

  std::optional<AnySizeExpansion> Run() {
    Groups groups(1);
    for (size_t i = 0; i < NumFreeInputs(); ++i) {
      if (!step_.inputs[i].has_rank()) return std::nullopt;
      for (int64_t axis = 0; axis < step_.inputs[i].rank(); ++axis) {
        if (step_.inputs[i].dim(axis) == TL_UNKNOWN_DIM) groups[0].push_back({i, axis});
      }
    }
    if (groups[0].empty() || (!Try(groups, 0) && !Pin(groups))) return std::nullopt;
    for (size_t i = 0; i < groups.size();) i += Split(groups, i) ? 0 : 1;
    const Trials<std::optional<Listing>> trials = {Try(groups, 0), Try(groups, 1), Try(groups, 2)};
    std::optional<Listing> merged = Merge(host_, keep_, trials, groups.size());
    if (!merged) return std::nullopt;
    return AnySizeExpansion{*std::move(merged), groups, pinned_};
  }

 private:
  bool is_gradient() const { return step_.type.ends_with("Vjp"); }

  // A gradient's last operands have the shapes of its function's results.
  size_t NumFreeInputs() const {
    return step_.inputs.size() - (is_gradient() ? step_.Ints("targets").size() : 0);
  }

  // The size that other operands have along the same axis from the end, or TL_UNKNOWN_DIM.
  int64_t SizeBeside(InputAxis place) const {
    const int64_t axis = place.axis - step_.inputs[place.input].rank();
    int64_t size = TL_UNKNOWN_DIM;
    for (size_t i = 0; i < NumFreeInputs(); ++i) {
      if (step_.inputs[i].rank() >= -axis) size = std::max(size, step_.inputs[i].dim(axis));
    }
    return size;
  }

  // Sets unknown dimensions to the known ones beside them, and then frees all that the op allows.
  bool Pin(Groups& groups) {
    for (const InputAxis place : std::exchange(groups[0], {})) {
      const int64_t size = SizeBeside(place);
      size == TL_UNKNOWN_DIM ? groups[0].push_back(place) : pinned_.push_back({place, size});
    }
    if (!Try(groups, 0)) return false;
    for (size_t left = pinned_.size(); left > 0; --left) {
      const Pinned first = pinned_.front();
      pinned_.erase(pinned_.begin());
      groups[0].push_back(first.place);
      if (Try(groups, 0)) continue;
      groups[0].pop_back();
      pinned_.push_back(first);
    }
    return true;
  }

  // Gives a part of the group an unknown of its own, if the op allows one.
  bool Split(Groups& groups, size_t index) const {
    if (groups.size() == kMaxUnknowns) return false;
    for (const Group& part : PartsOf(groups[index])) {
      Groups finer = groups;
      std::erase_if(finer[index],
                    [&](InputAxis member) { return std::ranges::count(part, member) > 0; });
      finer.push_back(part);
      if (!Try(finer, 0)) continue;
      groups = std::move(finer);
      return true;
    }
    return false;
  }

  std::optional<Listing> Try(const Groups& groups, int trial) const try {
    std::vector<Shape> shapes(NumFreeInputs());
    std::transform(step_.inputs.begin(), step_.inputs.begin() + std::ssize(shapes), shapes.begin(),
                   std::mem_fn(&Tensor::shape));
    for (size_t unknown = 0; unknown < groups.size(); ++unknown) {
      for (const auto [input, axis] : groups[unknown])
        shapes[input].dims[axis] = TrialSize(trial, unknown);
    }
    for (const auto& [place, size] : pinned_) shapes[place.input].dims[place.axis] = size;
    if (is_gradient()) AddSeeds(shapes);
    return Expand(host_, step_, keep_, shapes);
  } catch (const Failure& failure) {
    if (failure.code == TL_RESOURCE_EXHAUSTED) throw;
    return std::nullopt;
  }

  void AddSeeds(std::vector<Shape>& shapes) const {
    const Owned<tl_context> trace = Make<tl_context>(tl_body_tracer_new, Calculator(), "shapes");
    const std::vector<Tensor> inputs = ParametersLike(trace.get(), step_.inputs, shapes);
    tl_function* const function = step_.Function("function");
    std::vector<tl_tensor*> handles(tl_function_num_outputs(function));
    Check(tl_function_replay(trace.get(), function, HandlesOf(inputs).data(), inputs.size(),
                             handles.data(), handles.size()));
    const std::vector<Tensor> outputs = Adopt(handles);
    for (const int64_t target : step_.Ints("targets")) shapes.push_back(outputs[target].shape());
  }

  const tl_backend_host& host_;
  const Step& step_;
  const std::vector<const char*>& keep_;
  std::vector<Pinned> pinned_;
};

}  // namespace

std::optional<AnySizeExpansion> ExpandForAnySize(const tl_backend_host& host, const Step& step,
                                                 const std::vector<const char*>& keep) {
  return Expander(host, step, keep).Run();
}

}  // namespace tapeline::graphdef::exporter
