#include "eager/plan/plan_cache.h"

#include <algorithm>
#include <mutex>

#include "absl/cleanup/cleanup.h"
#include "core/hash_map.h"
#include "eager/memory_limit.h"
#include "eager/plan/compiled.h"
#include "ops/outline.h"
#include "ops/profile.h"

namespace tapeline {
namespace {

// A function keeps this many specialisations.
constexpr size_t kMaxEntries = 64;
// A function with unknown dimensions is compiled for a shape on this call with it. It remembers so
// many shapes that are not yet hot.
constexpr int kHotCalls = 2;
constexpr size_t kMaxColdShapes = 1024;
// Its first few shapes are compiled as soon as they are hot, if they have had one in so many of the
// calls that ran op by op. Any other waits for many more such calls, and a rare one longest. So a
// server whose shapes vary without end compiles so seldom that its 99th percentile does not see it,
// though each compilation holds up all the callers in the queue.
constexpr int64_t kPromptShapes = 4;
constexpr int64_t kPromptShare = 8;
constexpr int64_t kCallsBetweenCompiles = 400;
constexpr int64_t kRareShare = 32;
constexpr int64_t kCallsBeforeRareCompile = 4000;

using Key = absl::InlinedVector<int64_t, 32>;

// Whether the call is the one that the function's own signature describes.
bool IsOrdinary(const Function& function, TensorSpan operands) {
  absl::InlinedVector<const Tensor*, 32> variables;
  const size_t num_parameters = function.num_parameters();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Tensor* operand = operands[i];
    if (!function.inputs()[i]->is_static()) return false;
    if (operand->is_variable()) {
      variables.push_back(operand);
    } else if (i < num_parameters ? !operand->view().contiguous
                                  : operand != function.captures()[i - num_parameters].get()) {
      return false;
    }
  }
  if (variables.size() < 2) return true;
  std::ranges::sort(variables);
  return std::ranges::adjacent_find(variables) == variables.end();
}

Key KeyOf(absl::Span<const InputFacts> inputs) {
  Key key;
  for (const InputFacts& facts : inputs) {
    key.push_back(facts.constant ? -2 : facts.same_as);
    for (const Dims* list : {&facts.type.shape.dims, &facts.stored, &facts.perm}) {
      key.push_back(std::ssize(*list));
      key.insert(key.end(), list->begin(), list->end());
    }
  }
  return key;
}

size_t BytesOfValues(const Function& specialized) {
  double bytes = 0;
  for (const Node& node : specialized.nodes()) {
    for (const Tensor* value : node.outputs) {
      bytes += static_cast<double>(value->size()) * SizeOf(value->dtype());
    }
  }
  return static_cast<size_t>(std::min(bytes, 0x1p60));
}

// Null if the function has no specialised form. Running it op by op then either works, or fails at
// the right point and after the right effects.
absl::StatusOr<Ref<const Compiled>> Compile(const Function& function,
                                            absl::Span<const InputFacts> inputs,
                                            bool keeps_ranges) {
  absl::StatusOr<Specialized> specialized =
      SpecializeFor(*function.backend(), function, inputs, keeps_ranges);
  if (specialized.ok()) {
    // The calls that ran op by op have left blocks in the cache, whose work a workspace takes over.
    ShrinkCache(BytesOfValues(*specialized->function));
    return Compiled::Make(function, inputs, *std::move(specialized));
  }
  if (absl::IsInternal(specialized.status()) || !IsOpFailure(specialized.status()))
    return specialized.status();
  return Ref<const Compiled>();
}

class PlanCache final : public Object {
 public:
  // The plan for ordinary calls, once there is one. It is never evicted.
  const Compiled* ordinary() const { return ordinary_.load(std::memory_order_acquire); }

  // Null means that this call should run op by op.
  absl::StatusOr<Ref<const Compiled>> Find(const Function& function, TensorSpan operands,
                                           bool is_ordinary, bool keeps_ranges, Profile* profile) {
    const std::vector<InputFacts> inputs = FactsOf(function, operands, /*by_layout=*/true);
    Key key = KeyOf(inputs);
    key.push_back(keeps_ranges ? 1 : 0);
    Ref<const Compiled> evicted;
    std::unique_lock lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) {
      found->second.last_call = ++clock_;
      return found->second.compiled;
    }
    if (!std::ranges::all_of(function.inputs(), &Tensor::is_static) && !IsDue(key)) {
      return Ref<const Compiled>();
    }
    evicted = MakeRoom();
    entries_[key].last_call = ++clock_;
    lock.unlock();

    absl::Cleanup give_up_claim = [&] {
      const std::lock_guard relock(mutex_);
      entries_.erase(key);
    };
    const ScopedEvent event(profile, "compile");
    TL_ASSIGN_OR_RETURN(Ref<const Compiled> compiled, Compile(function, inputs, keeps_ranges));
    std::move(give_up_claim).Cancel();
    const std::lock_guard relock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end())
      found->second.compiled = compiled;
    if (is_ordinary && !ordinary_owner_) {
      ordinary_owner_ = compiled;
      ordinary_.store(compiled.get(), std::memory_order_release);
    }
    return compiled;
  }

 private:
  struct Entry {
    Ref<const Compiled> compiled;  // null while a thread compiles it, or if it has no plan
    uint64_t last_call = 0;
  };

  // Counts a call with a shape that has no entry, and says whether to compile it now.
  bool IsDue(const Key& key) {
    if (cold_calls_.size() >= kMaxColdShapes) cold_calls_.clear();
    ++num_cold_calls_;
    ++calls_since_compile_;
    const int64_t calls = ++cold_calls_[key];
    const bool is_prompt =
        shapes_compiled_ < kPromptShapes && num_cold_calls_ <= kPromptShare * calls;
    // Each plan that is thrown away lengthens the wait, so that compiling dies down.
    const bool is_rare = num_cold_calls_ > kRareShare * calls;
    const int64_t pause = is_rare ? kCallsBeforeRareCompile : kCallsBetweenCompiles;
    const int64_t wait = is_prompt ? 0 : pause * (1 + evictions_);
    if (calls < kHotCalls || calls_since_compile_ < wait) return false;
    cold_calls_.erase(key);
    calls_since_compile_ = 0;
    ++shapes_compiled_;
    return true;
  }

  Ref<const Compiled> MakeRoom() {
    if (entries_.size() < kMaxEntries) return nullptr;
    const auto oldest = std::min_element(entries_.begin(), entries_.end(), [](auto& a, auto& b) {
      return a.second.last_call < b.second.last_call;
    });
    Ref<const Compiled> evicted = std::move(oldest->second.compiled);
    entries_.erase(oldest);
    if (evicted) ++evictions_;
    return evicted;
  }

  std::atomic<const Compiled*> ordinary_{nullptr};
  std::mutex mutex_;
  Ref<const Compiled> ordinary_owner_;
  HashMap<Key, Entry> entries_;
  uint64_t clock_ = 0;
  HashMap<Key, int64_t> cold_calls_;
  int64_t num_cold_calls_ = 0;
  int64_t calls_since_compile_ = 0;
  int64_t shapes_compiled_ = 0;
  int64_t evictions_ = 0;
};

bool HasRanges(const Function& function) {
  return std::ranges::any_of(function.nodes(), [](const Node& node) {
    return IsRangeMarker(node) || std::ranges::any_of(node.attrs, [](const Attr& attr) {
             return attr.kind() == AttrKind::kFunction && !attr.is_list() &&
                    HasRanges(attr.as_function());
           });
  });
}

}  // namespace

const Compiled* OrdinaryPlan(const Function& function) {
  return function.cache<PlanCache>(Function::kPlans).ordinary();
}

absl::StatusOr<bool> TryCompiledCall(const Frame& frame, const Function& function,
                                     TensorSpan operands, TensorRef* out) {
  auto& cache = function.cache<PlanCache>(Function::kPlans);
  const bool keeps_ranges = frame.profile && HasRanges(function);
  const bool is_ordinary = !keeps_ranges && IsOrdinary(function, operands);
  const Compiled* compiled = is_ordinary ? cache.ordinary() : nullptr;
  Ref<const Compiled> found;
  if (!compiled) {
    TL_ASSIGN_OR_RETURN(found,
                        cache.Find(function, operands, is_ordinary, keeps_ranges, frame.profile));
    compiled = found.get();
    if (!compiled) return false;
  }
  absl::Status status = compiled->Call(frame, operands, out);
  if (status.ok() || IsOpFailure(status)) return status.ok();
  return status;
}

}  // namespace tapeline
