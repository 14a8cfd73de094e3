#include "ops/profile.h"

#include "absl/strings/str_join.h"
#include "core/function.h"
#include "core/registry.h"

namespace tapeline {

int64_t Profile::Now() const {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
}

int64_t Profile::DurationOf(const Event& event) const {
  return (event.end_ns < 0 ? Now() : event.end_ns) - event.start_ns;
}

size_t Profile::Begin(std::string name, std::string shapes) {
  const int64_t parent = open_.empty() ? -1 : static_cast<int64_t>(open_.back().event);
  events_.push_back({std::move(name), std::move(shapes), parent, 0, -1, 0});
  open_.push_back({events_.size() - 1, false});
  events_.back().start_ns = Now();
  return open_.size() - 1;
}

void Profile::End(size_t depth) {
  const int64_t now = Now();
  for (; open_.size() > depth; open_.pop_back()) events_[open_.back().event].end_ns = now;
}

void Profile::BeginRange(std::string name) { open_[Begin(std::move(name), "")].is_range = true; }

void Profile::EndRange() {
  if (!open_.empty() && open_.back().is_range) End(open_.size() - 1);
}

void Profile::AddBytes(int64_t bytes) {
  for (const Open& open : open_) events_[open.event].bytes += bytes;
}

Ref<Context> Profiler::For(Context& context, const Op& op) {
  return op.profile ? Ref<Context>(MakeRef<Profiler>(context, *op.profile)) : Share(&context);
}

absl::Status Profiler::Execute(const Op& op, TensorRef* out) {
  if (op.def == kOp<"ScopeEnter"> || op.def == kOp<"ScopeExit">) {
    TL_RETURN_IF_ERROR(parent()->Execute(op, out));
    const Attr& range = op.attr(0);
    if (range.kind() == AttrKind::kString) profile_->BeginRange(range.as_string());
    if (range.kind() == AttrKind::kBool && range.as_bool()) profile_->EndRange();
    return absl::OkStatus();
  }
  const bool is_call = op.def == kOp<"Call">;
  const ScopedEvent event(profile_.get(), is_call ? op.attr(0).as_function().name() : op.def->type,
                          DescribeTypes(op.inputs));
  const size_t num_events = profile_->events().size();
  Op observed = op;
  observed.profile = profile_.get();
  TL_RETURN_IF_ERROR(parent()->Execute(observed, out));
  // Views take no memory, and an op with children has had its memory counted by them.
  if (op.def->Has(kFree | kStateful) || profile_->events().size() > num_events)
    return absl::OkStatus();
  for (const TensorRef& output : absl::MakeSpan(out, NumOutputs(op))) {
    if (output->is_dense()) profile_->AddBytes(static_cast<int64_t>(output->view().bytes()));
  }
  return absl::OkStatus();
}

std::string DescribeTypes(TensorSpan tensors) {
  return absl::StrJoin(tensors, ", ", [](std::string* out, const Tensor* tensor) {
    out->append(ToString(*tensor));
  });
}

}  // namespace tapeline
