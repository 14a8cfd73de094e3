// Lets a Handle hold the rarer kinds of handle. It finds these through their arguments' namespace.
#pragma once

#include "tapeline/tapeline.h"

inline void Release(tl_closure* closure) { tl_closure_release(closure); }
inline void Release(tl_generator* generator) { tl_generator_release(generator); }
inline void Release(tl_optimizer* optimizer) { tl_optimizer_release(optimizer); }
inline void Release(tl_scope* scope) { tl_scope_release(scope); }
inline void Release(tl_trace_cache* cache) { tl_trace_cache_release(cache); }
inline void Release(tl_trace_call* call) { tl_trace_call_release(call); }
inline void Release(tl_weights* weights) { tl_weights_release(weights); }
