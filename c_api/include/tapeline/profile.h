/* The profiler: a context that times what passes through it. */
#ifndef TAPELINE_PROFILE_H_
#define TAPELINE_PROFILE_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A context that forwards to `parent`, and keeps an event for each op and each range. The children
 * of a compiled call are its kernels, each named after the ops in it. Open it under any tape whose
 * gradient should be seen. */
tl_status* tl_profile_new(tl_context* parent, tl_context** out);

/* Ranges nest, and are kept in traces. Without a profile they cost a compiled function nothing. */
tl_status* tl_profile_range_begin(tl_context* ctx, const char* name);
tl_status* tl_profile_range_end(tl_context* ctx);

typedef struct tl_profile_event {
  size_t struct_size;  /* set by the caller to sizeof(tl_profile_event) */
  const char* name;    /* borrowed from the profile, as is `shapes` */
  const char* shapes;  /* the types of the inputs, such as "float32[2, 3], float32[3]" */
  int64_t parent;      /* the index of the enclosing event, or -1 */
  int64_t start_ns;    /* since the profile was opened */
  int64_t duration_ns; /* so far, for a range that is still open */
  int64_t bytes;       /* allocated for results and workspaces, by it and its children */
} tl_profile_event;

/* In these calls `profile` is a profile, or a context on top of one. Events are in the order in
 * which they began. */
tl_status* tl_profile_num_events(tl_context* profile, size_t* out);
tl_status* tl_profile_get_event(tl_context* profile, size_t index, tl_profile_event* out);
/* A table with a row for each name: calls, total time, time outside children, and bytes. */
tl_status* tl_profile_table(tl_context* profile, tl_text** out);
/* The Chrome trace format, which Perfetto opens. */
tl_status* tl_profile_json(tl_context* profile, tl_text** out);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_PROFILE_H_ */
