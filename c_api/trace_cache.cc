#include "tapeline/trace_cache.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "absl/cleanup/cleanup.h"
#include "c_api/handles.h"
#include "c_api/host_rule.h"
#include "core/backends.h"
#include "tracing/cached_call.h"

namespace tapeline {

template <>
struct ObjectOf<tl_trace_cache> : std::type_identity<TraceCache> {};
template <>
struct ObjectOf<tl_trace_call> : std::type_identity<CachedCall> {};

namespace {

DType DefaultFloat() { return static_cast<DType>(tl_default_float()); }

absl::StatusOr<TraceCacheOptions> Translate(const tl_trace_cache_options& given) {
  TraceCacheOptions options;
  options.name = given.name ? given.name : "function";
  for (size_t i = 0; i < given.num_parameter_names; ++i) {
    TL_REQUIRE(given.parameter_names && given.parameter_names[i]);
    options.parameter_names.emplace_back(given.parameter_names[i]);
  }
  if (given.backend) {
    TL_ASSIGN_OR_RETURN(options.backend, FindBackend(given.backend));
  }
  options.fullgraph = given.fullgraph;
  if (given.max_traces < 0 || given.max_paths < 0) {
    return InvalidArgument("max_traces and max_paths cannot be negative");
  }
  if (given.max_traces > 0) options.max_traces = given.max_traces;
  if (given.max_paths > 0) options.max_paths = given.max_paths;
  return options;
}

absl::Status NewText(const std::string& text, tl_text** out) {
  return Import(tl_text_new(text.data(), text.size(), out));
}

template <typename Add>
tl_status* AddToKey(tl_trace_call* call, Add add) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(call);
    if (Unwrap(call)->has_begun()) return FailedPrecondition("the call has begun: clear it first");
    // Half an item would make the key unreadable.
    Key& key = Unwrap(call)->key();
    absl::Cleanup undo = [&, mark = key.mark()] { key.Rewind(mark); };
    TL_RETURN_IF_ERROR(add(*Unwrap(call)));
    std::move(undo).Cancel();
    return absl::OkStatus();
  });
}

tl_status* AddWord(tl_trace_call* call, Key::Kind kind, uint64_t word) {
  return AddToKey(call, [&](CachedCall& to) {
    to.key().AddWord(kind, word);
    return absl::OkStatus();
  });
}

tl_status* AddText(tl_trace_call* call, Key::Kind kind, const char* text, size_t size) {
  return AddToKey(call, [&](CachedCall& to) -> absl::Status {
    if (size > 0) TL_REQUIRE(text);
    to.key().AddText(kind, {text, size});
    return absl::OkStatus();
  });
}

absl::Status RunBody(tl_body_function body, void* user_data, Context& context, TensorSpan inputs,
                     absl::Span<TensorRef> out) {
  const auto pool = MakeRef<Pool>(context);
  std::vector<tl_tensor*> outputs(out.size());
  TL_RETURN_IF_ERROR(Import(
      body(user_data, Wrap(pool.get()), Wrap(inputs), inputs.size(), outputs.data(), out.size())));
  TL_ASSIGN_OR_RETURN(TensorRefs results, TakeOutputs(context, outputs));
  std::ranges::move(results, out.begin());
  return absl::OkStatus();
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_trace_cache_new(const tl_trace_cache_options* options, tl_trace_cache** out) {
  UserData owned = UserDataOf(options);
  return Guard(out, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(const tl_trace_cache_options given, ReadOptions(options));
    TL_ASSIGN_OR_RETURN(TraceCacheOptions translated, Translate(given));
    translated.rewrite = ToPoint(given.rewrite, MakeRef<SharedUserData>(std::move(owned)));
    *out = WrapAs<tl_trace_cache>(new TraceCache(std::move(translated)));
    return absl::OkStatus();
  });
}

tl_trace_cache* tl_trace_cache_retain(tl_trace_cache* cache) { return RetainHandle(cache); }
void tl_trace_cache_release(tl_trace_cache* cache) { ReleaseHandle(cache); }

int64_t tl_trace_cache_trace_count(const tl_trace_cache* cache) {
  return cache ? Unwrap(cache)->trace_count() : 0;
}

size_t tl_trace_cache_size(const tl_trace_cache* cache) {
  return cache ? Unwrap(cache)->size() : 0;
}

tl_status* tl_trace_cache_explain(const tl_trace_cache* cache, tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(cache);
    return NewText(Unwrap(cache)->Explain(), out);
  });
}

tl_status* tl_trace_cache_take_warning(tl_trace_cache* cache, tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(cache);
    const std::string warning = Unwrap(cache)->TakeWarning();
    *out = nullptr;
    return warning.empty() ? absl::OkStatus() : NewText(warning, out);
  });
}

uint64_t tl_identity_new(void) {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

tl_status* tl_trace_cache_forget(tl_trace_cache* cache, uint64_t identity) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(cache);
    Unwrap(cache)->Forget(identity);
    return absl::OkStatus();
  });
}

tl_status* tl_trace_call_new(tl_trace_call** out) {
  return Guard(out, [&] {
    *out = WrapAs<tl_trace_call>(new CachedCall);
    return absl::OkStatus();
  });
}

void tl_trace_call_clear(tl_trace_call* call) {
  if (call) Unwrap(call)->Clear();
}

void tl_trace_call_release(tl_trace_call* call) { delete Unwrap(call); }

tl_status* tl_trace_call_add_tensor(tl_trace_call* call, tl_tensor* tensor) {
  return AddToKey(call, [&](CachedCall& to) -> absl::Status {
    TL_REQUIRE(tensor);
    to.AddInput(*Unwrap(tensor));
    return absl::OkStatus();
  });
}

tl_status* tl_trace_call_add_bool(tl_trace_call* call, bool value) {
  return AddWord(call, Key::kBool, value);
}

tl_status* tl_trace_call_add_int(tl_trace_call* call, int64_t value) {
  return AddWord(call, Key::kInt, value);
}

tl_status* tl_trace_call_add_float(tl_trace_call* call, double value) {
  return AddWord(call, Key::kFloat, std::bit_cast<uint64_t>(value));
}

tl_status* tl_trace_call_add_string(tl_trace_call* call, const char* value, size_t size) {
  return AddText(call, Key::kString, value, size);
}

tl_status* tl_trace_call_add_identity(tl_trace_call* call, uint64_t identity) {
  return AddWord(call, Key::kIdentity, identity);
}

tl_status* tl_trace_call_add_group(tl_trace_call* call, uint16_t tag, size_t count) {
  return AddToKey(call, [&](CachedCall& to) {
    to.key().AddGroup(tag, count);
    return absl::OkStatus();
  });
}

tl_status* tl_trace_call_add_name(tl_trace_call* call, const char* name, size_t size) {
  return AddText(call, Key::kName, name, size);
}

tl_status* tl_trace_cache_call(tl_trace_cache* cache, tl_context* ctx, tl_trace_call* call,
                               tl_body_function body, void* user_data, tl_tensor** outputs,
                               size_t num_outputs) {
  return Guard(outputs, num_outputs, [&]() -> absl::Status {
    TL_REQUIRE(cache);
    TL_REQUIRE(ctx);
    TL_REQUIRE(call);
    TL_REQUIRE(body);
    if (Unwrap(call)->has_begun()) return FailedPrecondition("the call is already under way");
    const absl::Cleanup end = [&] { Unwrap(call)->End(); };
    const auto run = [&](Context& context, TensorSpan inputs, TensorRef* out) {
      return RunBody(body, user_data, context, inputs, {out, num_outputs});
    };
    TensorRefs results(num_outputs);
    TL_RETURN_IF_ERROR(Unwrap(call)->RunOrRecord(*Unwrap(cache), *Unwrap(ctx), DefaultFloat(), run,
                                                 absl::MakeSpan(results)));
    DeliverAll(*Unwrap(ctx), absl::MakeSpan(results), outputs);
    return absl::OkStatus();
  });
}

tl_status* tl_trace_branch(tl_context* ctx, tl_tensor* condition, bool* out) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(condition);
    TL_REQUIRE(out);
    TL_ASSIGN_OR_RETURN(*out, Branch(*Unwrap(ctx), *Unwrap(condition)));
    return absl::OkStatus();
  });
}

tl_status* tl_trace_break(tl_context* ctx, const char* reason) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(reason);
    Recorder* recorder = Recorder::Under(*Unwrap(ctx));
    return recorder ? recorder->Break(reason) : absl::OkStatus();
  });
}

bool tl_context_is_recording(tl_context* ctx) { return ctx && Recorder::Under(*Unwrap(ctx)); }

bool tl_trace_cache_skips_call(tl_trace_cache* cache) {
  return cache && Unwrap(cache)->SkipsCall();
}

tl_status* tl_trace_call_begin(tl_trace_call* call, tl_trace_cache* cache, tl_context* ctx) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(call);
    TL_REQUIRE(cache);
    TL_REQUIRE(ctx);
    return Unwrap(call)->Begin(*Unwrap(cache), *Unwrap(ctx), DefaultFloat());
  });
}

bool tl_trace_call_next(tl_trace_call* call, void** user_data) {
  const Trace* trace = call ? Unwrap(call)->Next() : nullptr;
  const auto* host = trace ? static_cast<const SharedUserData*>(trace->host_data.get()) : nullptr;
  if (user_data) *user_data = host ? host->data.get() : nullptr;
  return trace != nullptr;
}

tl_status* tl_trace_call_capture(tl_trace_call* call, tl_tensor* tensor, const char* name) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(call);
    TL_REQUIRE(tensor);
    if (!Unwrap(call)->has_begun()) return FailedPrecondition("the call has not begun");
    Unwrap(call)->Capture(*Unwrap(tensor), name);
    return absl::OkStatus();
  });
}

tl_status* tl_trace_call_run(tl_trace_call* call, tl_tensor** outputs, size_t num_outputs,
                             bool* ran) {
  return Guard(outputs, num_outputs, [&]() -> absl::Status {
    TL_REQUIRE(call);
    TL_REQUIRE(ran);
    *ran = false;
    TensorRefs results(num_outputs);
    TL_ASSIGN_OR_RETURN(*ran, Unwrap(call)->Run(absl::MakeSpan(results)));
    if (*ran) DeliverAll(Unwrap(call)->context(), absl::MakeSpan(results), outputs);
    return absl::OkStatus();
  });
}

tl_status* tl_trace_call_record(tl_trace_call* call, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(call);
    TL_ASSIGN_OR_RETURN(const Context* recorder, Unwrap(call)->Record());
    *out = Wrap(recorder);
    return absl::OkStatus();
  });
}

tl_status* tl_trace_call_finish(tl_trace_call* call, tl_tensor* const* outputs, size_t num_outputs,
                                const char* miss, void* user_data, tl_destructor destructor) {
  UserData owned(user_data, destructor);
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(call);
    TL_ASSIGN_OR_RETURN(const TensorSpan results, UnwrapAll(outputs, num_outputs, "outputs"));
    return Unwrap(call)->Finish(results, MakeRef<SharedUserData>(std::move(owned)),
                                miss ? miss : "");
  });
}
