/* A trace cache runs a host function as compiled code, and gives what the function would give.
 *
 * The first call for a key runs the function for real while it is recorded. Later calls run the
 * compiled trace, all or nothing: if an op fails, or a branch goes another way, the host function
 * runs instead. The library cannot see what a C function reads, so whatever it depends on, other
 * than the values of its input tensors and of variables, must be in the key. */
#ifndef TAPELINE_TRACE_CACHE_H_
#define TAPELINE_TRACE_CACHE_H_

#include "tapeline/base.h"
#include "tapeline/control.h"
#include "tapeline/program.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The traces of one host function. It may be shared between threads. */
typedef struct tl_trace_cache tl_trace_cache;
/* The arguments of one call, which make its key. Clear it to use it again without allocating. */
typedef struct tl_trace_call tl_trace_call;

typedef struct tl_trace_cache_options {
  size_t struct_size;                 /* sizeof(tl_trace_cache_options) */
  const char* name;                   /* of the function, for messages; may be NULL */
  const char* const* parameter_names; /* of a key's outermost items, for messages; may be NULL */
  size_t num_parameter_names;
  const char* backend; /* NULL means the default at each call */
  bool fullgraph;      /* a break is FAILED_PRECONDITION */
  /* The most traces to keep; 0 means 64. After this many recordings the cache warns, and from then
   * on spends at most a fiftieth of the time on new ones. */
  int32_t max_traces;
  int32_t max_paths; /* the most paths for one key, past which it breaks; 0 means 16 */
  /* Unless it is NULL, each new trace is replaced by what this gives for it, as
   * tl_function_with_hook might. */
  tl_hook_function rewrite;
  void* user_data;
  tl_destructor destructor;
} tl_trace_cache_options;

/* `options` may be NULL. */
tl_status* tl_trace_cache_new(const tl_trace_cache_options* options, tl_trace_cache** out);
tl_trace_cache* tl_trace_cache_retain(tl_trace_cache* cache);
void tl_trace_cache_release(tl_trace_cache* cache);

/* The traces made so far, and the traces and marks of breaks that the cache now holds. */
int64_t tl_trace_cache_trace_count(const tl_trace_cache* cache);
size_t tl_trace_cache_size(const tl_trace_cache* cache);
/* Says why each recent trace was needed, what broke, and what to do about it. */
tl_status* tl_trace_cache_explain(const tl_trace_cache* cache, tl_text** out);
/* Gives the oldest warning that has not been taken yet, or NULL. */
tl_status* tl_trace_cache_take_warning(tl_trace_cache* cache, tl_text** out);

/* A number that stands for a host object in keys. Unlike an address, it is never used again. */
uint64_t tl_identity_new(void);
/* Drops the traces whose keys have that identity. Call it when the object dies. */
tl_status* tl_trace_cache_forget(tl_trace_cache* cache, uint64_t identity);

tl_status* tl_trace_call_new(tl_trace_call** out);
/* Ends the call, drops a recording that was not finished, and empties the key. */
void tl_trace_call_clear(tl_trace_call* call);
void tl_trace_call_release(tl_trace_call* call);

/* An input: a tensor, or the handle of a variable. It must live until the call is cleared. The key
 * has its dtype and shape, and whether it is an earlier input over again. */
tl_status* tl_trace_call_add_tensor(tl_trace_call* call, tl_tensor* tensor);
/* Values of different kinds never match, and floats match bit for bit. */
tl_status* tl_trace_call_add_bool(tl_trace_call* call, bool value);
tl_status* tl_trace_call_add_int(tl_trace_call* call, int64_t value);
tl_status* tl_trace_call_add_float(tl_trace_call* call, double value);
tl_status* tl_trace_call_add_string(tl_trace_call* call, const char* value, size_t size);
tl_status* tl_trace_call_add_identity(tl_trace_call* call, uint64_t identity);
/* The next `count` items make one collection. `tag` tells the host's kinds of collection apart. */
tl_status* tl_trace_call_add_group(tl_trace_call* call, uint16_t tag, size_t count);
/* Names the next item, as a keyword or a field does. It is not an item of a group's count. */
tl_status* tl_trace_call_add_name(tl_trace_call* call, const char* name, size_t size);

/* Gives the body's outputs, from a trace if there is one that fits. The body's inputs stand for the
 * call's tensors, in order; other tensors and variables that it uses are fixed in the trace. The
 * backend, the no-grad state and the default float type are added to the key. In a trace or a
 * recording, and while another thread records or compiles this key, this just runs the body. `call`
 * is left as it was. */
tl_status* tl_trace_cache_call(tl_trace_cache* cache, tl_context* ctx, tl_trace_call* call,
                               tl_body_function body, void* user_data, tl_tensor** outputs,
                               size_t num_outputs);

/* The next three calls are for a body, whether or not it is being recorded.
 *
 * Gives the truth value of a tensor of one element, for the body to branch on. A recording gains a
 * check, and the cache keeps one trace for each path taken. */
tl_status* tl_trace_branch(tl_context* ctx, tl_tensor* condition, bool* out);
/* Says that the body does what a trace could not repeat, such as reading a tensor's elements or the
 * clock. The recording is dropped, and this key runs eagerly from now on. */
tl_status* tl_trace_break(tl_context* ctx, const char* reason);
bool tl_context_is_recording(tl_context* ctx);

/* The steps of tl_trace_cache_call, for a binding that adds its language's guards:
 *
 *   if (tl_trace_cache_skips_call(cache)) return host_function();
 *   fill `call`; tl_trace_call_begin
 *   while (tl_trace_call_next) if (its guards hold) { capture...; run; if (ran) return; }
 *   tl_trace_call_record; run the host function, capturing what it reads; tl_trace_call_finish
 *
 * Whether keys have missed so often that this call had better not even build one. */
bool tl_trace_cache_skips_call(tl_trace_cache* cache);
/* Looks the key up. `cache` and `ctx` must live until the call is cleared. */
tl_status* tl_trace_call_begin(tl_trace_call* call, tl_trace_cache* cache, tl_context* ctx);
/* Moves to the key's next trace, and lends what was given to tl_trace_call_finish for it. */
bool tl_trace_call_next(tl_trace_call* call, void** user_data);
/* Adds an input that the function reads from outside: while recording, before its first use, and
 * before running a trace, in the same order. It must live until the next trace is tried or the call
 * is cleared. `name` is for explanations, and may be NULL. */
tl_status* tl_trace_call_capture(tl_trace_call* call, tl_tensor* tensor, const char* name);
/* Runs the current trace. If `*ran` is false it did not fit, and nothing has happened. */
tl_status* tl_trace_call_run(tl_trace_call* call, tl_tensor** outputs, size_t num_outputs,
                             bool* ran);
/* Lends the context to run the host function in, on the call's own tensors. NULL means that it is
 * not to be recorded: run it in the call's context, and do not finish. */
tl_status* tl_trace_call_record(tl_trace_call* call, tl_context** out);
/* Keeps the trace, with `user_data`. `miss` says which of the binding's guards failed, or is NULL.
 */
tl_status* tl_trace_call_finish(tl_trace_call* call, tl_tensor* const* outputs, size_t num_outputs,
                                const char* miss, void* user_data, tl_destructor destructor);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_TRACE_CACHE_H_ */
