#include "tracing/cached_call.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/backends.h"
#include "ops/dispatch.h"
#include "ops/expr.h"
#include "ops/replay.h"

namespace tapeline {
namespace {

using Clock = TraceCache::Clock;

bool IsNoGrad(const Context& context) {
  for (const Context* link = &context; link; link = link->parent()) {
    if (link->kind() == Context::kWrapper && dynamic_cast<const NoGrad*>(link)) return true;
  }
  return false;
}

bool AreReal(TensorSpan tensors) {
  return std::ranges::all_of(tensors, [](const Tensor* tensor) {
    return tensor->is_dense() || tensor->kind() == Tensor::kVariable;
  });
}

}  // namespace

void CachedCall::AddInput(Tensor& tensor) {
  key_.AddTensor(tensor);
  inputs_.push_back(&tensor);
}

absl::Status CachedCall::Begin(TraceCache& cache, Context& context, DType default_float) {
  End();
  const Backend* backend = cache.options().backend;
  if (!backend) {
    TL_ASSIGN_OR_RETURN(backend, DefaultBackend());
  }
  cache_ = &cache;
  context_ = &context;
  arguments_ = key_.mark();
  // Inside a trace, a recording or a batch, the host function's ops simply join it.
  runs_eagerly_ = context.root().kind() != Context::kEager || Recorder::Under(context) ||
                  context.Nearest(Context::kVmap) || !AreReal(key_.tensors());
  if (runs_eagerly_) return absl::OkStatus();

  signature_ = {{backend, default_float, IsNoGrad(context)}, key_.words(), Hash(key_.words())};
  serial_ = cache.Find(signature_, candidates_);
  if (!candidates_.empty() && !candidates_[0]->function) {
    cache.NoteHit(*candidates_[0], serial_);
    runs_eagerly_ = true;
  }
  return absl::OkStatus();
}

const Trace* CachedCall::Next() {
  if (!cache_ || holds_claim_ || runs_eagerly_ || tried_ == candidates_.size()) return nullptr;
  key_.Rewind(arguments_);
  return candidates_[tried_++].get();
}

void CachedCall::Capture(Tensor& tensor, const char* name) {
  const bool is_new = key_.AddTensor(tensor);
  if (!recorder_) return;
  capture_names_.emplace_back(name ? name : "");
  if (is_new) recorder_->AddInput(tensor);
}

absl::Status CachedCall::CallTrace(const Trace& trace, TensorRef* out) {
  TL_ASSIGN_OR_RETURN(const bool has_run,
                      context_->TryDirectCall(*trace.function, key_.tensors(), out));
  if (has_run) return absl::OkStatus();
  return CallFunction(*context_, *trace.function, key_.tensors(), out, OnFailure::kRollBack);
}

absl::StatusOr<bool> CachedCall::Run(absl::Span<TensorRef> out) {
  if (tried_ == 0 || holds_claim_) return FailedPrecondition("there is no trace to run");
  Trace& trace = *candidates_[tried_ - 1];
  if (out.size() != trace.function->outputs().size()) {
    return InvalidArgument("the trace has ", trace.function->outputs().size(), " outputs, not ",
                           out.size());
  }
  if (captures() != KeyWords(trace.captures)) {
    misfit_ = &trace;
    misfit_captures_.assign(captures().begin(), captures().end());
    return false;
  }

  absl::Status status;
  Trace::Stage stage = trace.stage.load(std::memory_order_acquire);
  if (stage == Trace::kCompiled) {
    status = CallTrace(trace, out.data());
  } else if (stage == Trace::kRecorded &&
             trace.stage.compare_exchange_strong(stage, Trace::kCompiling)) {
    // The first run compiles.
    const absl::Cleanup publish = [&] { trace.stage = Trace::kCompiled; };
    const Clock::time_point began = Clock::now();
    status = CallTrace(trace, out.data());
    cache_->Charge(Clock::now() - began);
  } else {
    runs_eagerly_ = true;
    return false;
  }

  if (status.ok()) {
    cache_->NoteHit(trace, serial_);
    return true;
  }
  if (!absl::IsAborted(status)) return status;
  std::ranges::fill(out, nullptr);
  aborted_.push_back(&trace);
  // Without branches there is no other path to record.
  runs_eagerly_ = trace.path.empty();
  return false;
}

absl::StatusOr<Context*> CachedCall::Record(TensorSpan parameters) {
  if (!cache_ || holds_claim_) return FailedPrecondition("the call has not begun, or is recording");
  if (runs_eagerly_) return nullptr;
  key_.Rewind(arguments_);
  // Other threads read the claimed key, and captures may move the words of this call's.
  claimed_words_.assign(key_.words().begin(), key_.words().end());
  signature_.words = claimed_words_;
  holds_claim_ = cache_->BeginRecording(signature_, serial_, key_miss_);
  if (!holds_claim_) return nullptr;

  recording_began_ = Clock::now();
  const TraceCacheOptions& options = cache_->options();
  TL_ASSIGN_OR_RETURN(Ref<Tracer> tracer,
                      Tracer::Open(context_, signature_.settings.backend, options.name));
  recorder_ = MakeRef<Recorder>(*context_, std::move(tracer), options.fullgraph);
  for (const Tensor* parameter : parameters) recorder_->AddInput(*parameter);
  return recorder_.get();
}

std::string CachedCall::DescribeMiss(absl::string_view from_host) const {
  if (!aborted_.empty()) {
    return "a branch on a tensor's value went another way. Each path has its own trace: use where "
           "or cond if there are many.";
  }
  if (misfit_) {
    return DescribeChange(misfit_->captures, misfit_captures_, misfit_->capture_names,
                          "the captured tensor");
  }
  return from_host.empty() ? key_miss_ : std::string(from_host);
}

absl::Status CachedCall::Finish(TensorSpan outputs, Ref<Object> host_data, absl::string_view miss) {
  if (!recorder_) return FailedPrecondition("the call is not being recorded");
  const absl::Cleanup end = [&] { End(); };
  const auto same_path = [&](const Trace* other) { return other->path == recorder_->path(); };
  const bool is_known_path = std::ranges::any_of(aborted_, same_path);
  if (!is_known_path && aborted_.size() >= cache_->options().max_paths) {
    recorder_
        ->Break(absl::StrCat("its branches on tensors' values take more than ", aborted_.size(),
                             " paths. Use where, cond or while_loop."))
        .IgnoreError();
  }

  auto trace = MakeRef<Trace>(signature_);
  trace->function = recorder_->Finalize(outputs);
  TL_RETURN_IF_ERROR(recorder_->status());
  if (!recorder_->break_reason().empty()) {
    cache_->Add(std::move(trace), recorder_->break_reason());
  } else if (!trace->function || is_known_path) {
    cache_->Add(nullptr, "an op failed, and the function went on. A call like that runs eagerly.");
  } else {
    TL_ASSIGN_OR_RETURN(trace->function,
                        ApplyPoint(cache_->options().rewrite, "rewrite", *trace->function));
    trace->path = recorder_->path();
    trace->captures.assign(captures().begin(), captures().end());
    trace->capture_names = std::move(capture_names_);
    trace->host_data = std::move(host_data);
    cache_->Add(std::move(trace), DescribeMiss(miss));
  }
  cache_->Charge(Clock::now() - recording_began_);
  return absl::OkStatus();
}

void CachedCall::End() {
  if (!cache_) return;
  if (std::exchange(holds_claim_, false)) {
    cache_->EndRecording(signature_);
    if (recorder_) recorder_->Close();
    recorder_ = nullptr;
    capture_names_.clear();
  }
  cache_ = nullptr;
  key_.Rewind(arguments_);
  tried_ = 0;
  aborted_.clear();
  misfit_ = nullptr;
  candidates_.clear();
}

void CachedCall::Clear() {
  End();
  key_.Rewind({});
  inputs_.clear();
}

absl::Status CachedCall::RunOrRecord(TraceCache& cache, Context& context, DType default_float,
                                     Body body, absl::Span<TensorRef> out) {
  if (cache.SkipsCall()) return body(context, inputs_, out.data());
  TL_RETURN_IF_ERROR(Begin(cache, context, default_float));
  while (Next()) {
    TL_ASSIGN_OR_RETURN(const bool ran, Run(out));
    if (ran) return absl::OkStatus();
  }
  TL_ASSIGN_OR_RETURN(Context* const recording, Record({}));
  if (!recording) return body(context, inputs_, out.data());

  // The body gets new handles, so that a tensor which it also knows by other means is a constant
  // there, and not a parameter.
  Builder builder(context);
  Exprs parameters;
  for (Tensor* tensor : key_.tensors()) {
    const Expr given = builder.Borrow(tensor);
    parameters.push_back(tensor->is_variable() ? given : Call<"Identity">(given));
    TL_RETURN_IF_ERROR(builder.status());
    recorder_->AddInput(*parameters.back().get());
  }
  TensorPointers inputs;
  for (const Tensor* input : inputs_) inputs.push_back(parameters[key_.Find(*input)].get());
  TL_RETURN_IF_ERROR(body(*recording, inputs, out.data()));
  return Finish(Borrow(out), nullptr, "");
}

}  // namespace tapeline
