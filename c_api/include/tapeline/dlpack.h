/* Exchanging tensors with other array libraries through DLPack. Include its own header, dlpack.h,
 * to look inside the two structs; this one only passes them along. */
#ifndef TAPELINE_DLPACK_H_
#define TAPELINE_DLPACK_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Makes a tensor from one in host memory, with any strides. It shares the elements, which must then
 * not change, unless they are misaligned and have to be copied. The source's deleter is called
 * exactly once, even if the call fails. `ctx` may be NULL, as for tl_tensor_new. */
tl_status* tl_tensor_from_dlpack(tl_context* ctx, struct DLManagedTensorVersioned* source,
                                 tl_tensor** out);
tl_status* tl_tensor_from_dlpack_legacy(tl_context* ctx, struct DLManagedTensor* source,
                                        tl_tensor** out);

/* Shares a concrete tensor's elements, marked read-only; or with `copy`, gives a row-major copy
 * that the receiver may change. The receiver calls the deleter. */
tl_status* tl_tensor_to_dlpack(tl_tensor* tensor, bool copy, struct DLManagedTensorVersioned** out);
/* The legacy struct cannot say read-only, so this always copies. */
tl_status* tl_tensor_to_dlpack_legacy(tl_tensor* tensor, struct DLManagedTensor** out);

/* Call the deleter of a struct that found no receiver. */
void tl_dlpack_release(struct DLManagedTensorVersioned* managed);
void tl_dlpack_legacy_release(struct DLManagedTensor* managed);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_DLPACK_H_ */
