/* One limit on the memory of the whole process's tensors, workspaces and caches of freed blocks.
 * An eager context can have a limit of its own as well: see context.h. */
#ifndef TAPELINE_MEMORY_H_
#define TAPELINE_MEMORY_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes that the library has taken from the system for those: tl_live_bytes, what rounding adds
 * to that, and the caches. */
int64_t tl_held_bytes(void);

/* Bounds tl_held_bytes; 0 means no limit. Caches shrink to fit, and an allocation that still does
 * not is RESOURCE_EXHAUSTED. Each other thread may keep up to 3.5 MiB of the limit for itself. */
tl_status* tl_set_memory_limit(int64_t bytes);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_MEMORY_H_ */
