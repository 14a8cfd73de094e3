/* The general way to run an operation: build it by name, then execute it. Gradient callbacks and
 * backends read operations through the same type. ops.h has a typed, faster call for each op. */
#ifndef TAPELINE_OPERATION_H_
#define TAPELINE_OPERATION_H_

#include "tapeline/base.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `type` is an op type, such as "Add", or a function registered with tl_context_add_function. */
tl_status* tl_op_new(tl_context* ctx, const char* type, tl_op** out);
void tl_op_release(tl_op* op);

/* Names the op in a trace, once. A name that is taken gets a suffix. */
tl_status* tl_op_set_name(tl_op* op, const char* name);
/* Says where in the user's program the op comes from. Its errors then say so too. */
tl_status* tl_op_set_location(tl_op* op, const char* file, int32_t line);

/* Inputs go in the order of the op's signature. The op retains them. */
tl_status* tl_op_add_input(tl_op* op, tl_tensor* input);
tl_status* tl_op_add_inputs(tl_op* op, tl_tensor* const* inputs, size_t count);

/* Attributes are those of the op's signature. Besides, any op takes annotations of any kind,
 * whose names start with an underscore; they travel with it and do not change its result. */
tl_status* tl_op_set_string(tl_op* op, const char* name, const char* value, size_t size);
tl_status* tl_op_set_int(tl_op* op, const char* name, int64_t value);
tl_status* tl_op_set_float(tl_op* op, const char* name, double value);
tl_status* tl_op_set_bool(tl_op* op, const char* name, bool value);
tl_status* tl_op_set_dtype(tl_op* op, const char* name, tl_dtype value);
tl_status* tl_op_set_shape(tl_op* op, const char* name, const int64_t* dims, int32_t rank);
tl_status* tl_op_set_tensor(tl_op* op, const char* name, tl_tensor* value);
tl_status* tl_op_set_function(tl_op* op, const char* name, tl_function* value);

tl_status* tl_op_set_strings(tl_op* op, const char* name, const char* const* values,
                             const size_t* sizes, size_t count);
tl_status* tl_op_set_ints(tl_op* op, const char* name, const int64_t* values, size_t count);
tl_status* tl_op_set_floats(tl_op* op, const char* name, const double* values, size_t count);
tl_status* tl_op_set_bools(tl_op* op, const char* name, const bool* values, size_t count);
tl_status* tl_op_set_dtypes(tl_op* op, const char* name, const tl_dtype* values, size_t count);
tl_status* tl_op_set_shapes(tl_op* op, const char* name, const int64_t* const* dims,
                            const int32_t* ranks, size_t count);
tl_status* tl_op_set_tensors(tl_op* op, const char* name, tl_tensor* const* values, size_t count);
tl_status* tl_op_set_functions(tl_op* op, const char* name, tl_function* const* values,
                               size_t count);

/* The number of outputs that executing the op would give. */
tl_status* tl_op_num_outputs(tl_op* op, size_t* out);
/* Runs the op in its context; it can be run again. `*count` holds the room in `outputs`, and is
 * set to the number of outputs. Spare slots are not touched. */
tl_status* tl_op_execute(tl_op* op, tl_tensor** outputs, size_t* count);

/* Reading an op. What these calls give is borrowed from it; past the end they give NULL. */
typedef struct tl_attr tl_attr;

const char* tl_op_type(const tl_op* op);
/* "" if the op has no name. */
const char* tl_op_name(const tl_op* op);
/* Gives the file, or "", and sets `*line` unless `line` is NULL. */
const char* tl_op_location(const tl_op* op, int32_t* line);
/* Whether the op was sent through a no-grad context. */
bool tl_op_is_no_grad(const tl_op* op);
size_t tl_op_num_inputs(const tl_op* op);
tl_tensor* tl_op_input(const tl_op* op, size_t index);
/* Attributes come in the order of the signature, and annotations after them. */
size_t tl_op_num_attrs(const tl_op* op);
const char* tl_op_attr_name(const tl_op* op, size_t index);
const tl_attr* tl_op_attr(const tl_op* op, size_t index);
const tl_attr* tl_op_find_attr(const tl_op* op, const char* name);

typedef int32_t tl_attr_kind;
enum {
  TL_ATTR_NONE = 0, /* an optional attribute that was left out */
  TL_ATTR_STRING = 1,
  TL_ATTR_INT = 2,
  TL_ATTR_FLOAT = 3,
  TL_ATTR_BOOL = 4,
  TL_ATTR_DTYPE = 5,
  TL_ATTR_SHAPE = 6,
  TL_ATTR_TENSOR = 7,
  TL_ATTR_FUNCTION = 8,
  TL_ATTR_OPAQUE = 9 /* a host callback; it can only be copied */
};

tl_attr_kind tl_attr_get_kind(const tl_attr* attr);
bool tl_attr_is_list(const tl_attr* attr);
/* The length of a list, 1 for a single value, and 0 for none. */
size_t tl_attr_count(const tl_attr* attr);

/* `index` picks an item of a list, and is 0 for a single value. */
tl_status* tl_attr_string(const tl_attr* attr, size_t index, const char** value, size_t* size);
tl_status* tl_attr_int(const tl_attr* attr, size_t index, int64_t* value);
tl_status* tl_attr_float(const tl_attr* attr, size_t index, double* value);
tl_status* tl_attr_bool(const tl_attr* attr, size_t index, bool* value);
tl_status* tl_attr_dtype(const tl_attr* attr, size_t index, tl_dtype* value);
tl_status* tl_attr_shape(const tl_attr* attr, size_t index, const int64_t** dims, int32_t* rank);
tl_status* tl_attr_tensor(const tl_attr* attr, size_t index, tl_tensor** value);
tl_status* tl_attr_function(const tl_attr* attr, size_t index, tl_function** value);

/* A copy outlives its op, and can be set on another, whatever its kind. */
tl_status* tl_attr_copy(const tl_attr* attr, tl_attr** out);
void tl_attr_release(tl_attr* copy);
tl_status* tl_op_set_attr(tl_op* op, const char* name, const tl_attr* value);

/* The op table as JSON: each op's name, doc line, traits, inputs, attributes and outputs. */
tl_status* tl_op_table_json(tl_text** out);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_OPERATION_H_ */
