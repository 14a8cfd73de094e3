// One call through a trace cache, in steps, so that a host can check its own guards between them:
//
//   fill key(), then Begin;
//   for each trace that Next gives and whose guards hold: Capture its tensors, and Run it;
//   if none ran: Record, run the host function, and Finish.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tracing/key.h"
#include "tracing/recorder.h"
#include "tracing/trace_cache.h"

namespace tapeline {

class CachedCall {
 public:
  using Body = absl::FunctionRef<absl::Status(Context& context, TensorSpan inputs, TensorRef* out)>;

  CachedCall() = default;
  CachedCall(const CachedCall&) = delete;
  CachedCall& operator=(const CachedCall&) = delete;
  ~CachedCall() { End(); }

  Key& key() { return key_; }
  bool has_begun() const { return cache_ != nullptr; }
  Context& context() const { return *context_; }
  // Adds an input to the key. Unlike the key's tensors, inputs may repeat.
  void AddInput(Tensor& tensor);

  // Borrows `cache` and `context` until End.
  absl::Status Begin(TraceCache& cache, Context& context, DType default_float);
  // Null after the last.
  const Trace* Next();
  // Adds a tensor that the host function reads from outside. `name` is for explanations.
  void Capture(Tensor& tensor, const char* name);
  // Gives false, with nothing done, if the trace does not fit this call after all.
  absl::StatusOr<bool> Run(absl::Span<TensorRef> out);

  // The context to run the host function in; or null, if it is to run as if there were no cache.
  absl::StatusOr<Context*> Record() { return Record(key_.tensors().first(arguments_.tensors)); }
  // `miss` says which of the host's guards failed, if any did.
  absl::Status Finish(TensorSpan outputs, Ref<Object> host_data, absl::string_view miss);

  // Drops a recording that was not finished. The key is as it was before Begin.
  void End();
  // The same, and empties the key.
  void Clear();

  // All the steps, for a host that has no guards of its own. The caller ends the call.
  absl::Status RunOrRecord(TraceCache& cache, Context& context, DType default_float, Body body,
                           absl::Span<TensorRef> out);

 private:
  absl::StatusOr<Context*> Record(TensorSpan parameters);
  absl::Status CallTrace(const Trace& trace, TensorRef* out);
  KeyWords captures() const { return key_.words().subspan(arguments_.words); }
  std::string DescribeMiss(absl::string_view from_host) const;

  Key key_;
  std::vector<Tensor*> inputs_;

  TraceCache* cache_ = nullptr;
  Context* context_ = nullptr;
  Key::Mark arguments_;
  Signature signature_;
  uint64_t serial_ = 0;
  bool runs_eagerly_ = false;
  Traces candidates_;
  size_t tried_ = 0;
  std::vector<const Trace*> aborted_;
  // A trace whose captures had other types, and the items of this call's.
  const Trace* misfit_ = nullptr;
  std::vector<uint64_t> misfit_captures_;

  bool holds_claim_ = false;
  std::vector<uint64_t> claimed_words_;
  Ref<Recorder> recorder_;
  TraceCache::Clock::time_point recording_began_;
  std::string key_miss_;
  std::vector<std::string> capture_names_;
};

}  // namespace tapeline
