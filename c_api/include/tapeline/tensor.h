/* Tensors: immutable, reference-counted arrays. One is either concrete, or a symbol in a trace. */
#ifndef TAPELINE_TENSOR_H_
#define TAPELINE_TENSOR_H_

#include "tapeline/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t tl_dtype;
enum {
  TL_BOOL = 1, /* one byte, 0 or 1 */
  TL_INT8 = 2,
  TL_INT16 = 3,
  TL_INT32 = 4,
  TL_INT64 = 5,
  TL_UINT8 = 6,
  TL_UINT16 = 7,
  TL_UINT32 = 8,
  TL_UINT64 = 9,
  TL_FLOAT16 = 10,
  TL_BFLOAT16 = 11,
  TL_FLOAT32 = 12,
  TL_FLOAT64 = 13
};

enum {
  TL_MAX_RANK = 16,
  TL_UNKNOWN_DIM = -1, /* only symbols have unknown dimensions or rank */
  TL_UNKNOWN_RANK = -1
};

/* For example "float32"; NULL if there is no such dtype. The string is static. */
const char* tl_dtype_name(tl_dtype dtype);
/* The bytes in one element; 0 if there is no such dtype. */
size_t tl_dtype_size(tl_dtype dtype);

/* Ops take one dtype. This gives the one that a binding should cast two operands to: as in the
 * array API standard, and an integer with a float gives that float. */
tl_status* tl_dtype_promote(tl_dtype a, tl_dtype b, tl_dtype* out);
/* The dtype for a host scalar, given as TL_BOOL, TL_INT64 or TL_FLOAT64, that meets a tensor of
 * dtype `other`, or that stands alone if `other` is 0. */
tl_status* tl_dtype_for_scalar(tl_dtype scalar, tl_dtype other, tl_dtype* out);
/* The float type of host scalars that stand alone. It starts as TL_FLOAT32. */
tl_dtype tl_default_float(void);
tl_status* tl_set_default_float(tl_dtype dtype);

/* Copies `size` bytes of row-major elements into a new tensor. `ctx` may be NULL; it supplies only
 * the pool and the memory limit. */
tl_status* tl_tensor_new(tl_context* ctx, tl_dtype dtype, const int64_t* dims, int32_t rank,
                         const void* data, size_t size, tl_tensor** out);
/* Makes a tensor over the caller's memory, which must not change until `destructor` is called.
 * Strides count elements and may be negative; NULL means row-major. */
tl_status* tl_tensor_wrap(tl_context* ctx, tl_dtype dtype, const int64_t* dims,
                          const int64_t* strides, int32_t rank, const void* data,
                          tl_destructor destructor, void* user_data, tl_tensor** out);

/* Adds a reference, which the caller owns, and returns `tensor`. */
tl_tensor* tl_tensor_retain(tl_tensor* tensor);
void tl_tensor_release(tl_tensor* tensor);

/* These queries give 0 or NULL for a NULL tensor. */
tl_dtype tl_tensor_dtype(const tl_tensor* tensor);
int32_t tl_tensor_rank(const tl_tensor* tensor);
/* The dimensions live as long as the tensor. */
const int64_t* tl_tensor_dims(const tl_tensor* tensor);
/* The number of elements, or -1 if it is unknown. */
int64_t tl_tensor_size(const tl_tensor* tensor);
/* A number that no other tensor of this process has had or will have. */
uint64_t tl_tensor_id(const tl_tensor* tensor);
/* Whether the tensor has elements to read: false for symbols and for handles of variables. */
bool tl_tensor_is_concrete(const tl_tensor* tensor);

/* Copies the elements out in row-major order. `size` must be their size in bytes. */
tl_status* tl_tensor_read(const tl_tensor* tensor, void* data, size_t size);
/* Reads the only element of a tensor, of any dtype. */
tl_status* tl_tensor_item(const tl_tensor* tensor, double* out);
/* Lends the elements, and their strides in elements, for as long as the tensor lives. */
tl_status* tl_tensor_data(const tl_tensor* tensor, const void** data, const int64_t** strides);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_TENSOR_H_ */
