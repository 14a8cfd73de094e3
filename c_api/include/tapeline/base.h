/* Handle types, statuses, text and process-wide queries. */
#ifndef TAPELINE_BASE_H_
#define TAPELINE_BASE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tl_status tl_status;
typedef struct tl_text tl_text;
typedef struct tl_context tl_context;
typedef struct tl_tensor tl_tensor;
typedef struct tl_variable tl_variable;
typedef struct tl_op tl_op;
typedef struct tl_function tl_function;

/* Frees the user data of a callback. It may be NULL. A call that takes one calls it exactly once,
 * on any thread, even if the call fails. */
typedef void (*tl_destructor)(void* user_data);

/* The canonical error codes, numbered as in gRPC and Abseil. */
typedef int32_t tl_code;
enum {
  TL_OK = 0,
  TL_CANCELLED = 1,
  TL_UNKNOWN = 2,
  TL_INVALID_ARGUMENT = 3,
  TL_DEADLINE_EXCEEDED = 4,
  TL_NOT_FOUND = 5,
  TL_ALREADY_EXISTS = 6,
  TL_PERMISSION_DENIED = 7,
  TL_RESOURCE_EXHAUSTED = 8,
  TL_FAILED_PRECONDITION = 9,
  TL_ABORTED = 10,
  TL_OUT_OF_RANGE = 11,
  TL_UNIMPLEMENTED = 12,
  TL_INTERNAL = 13,
  TL_UNAVAILABLE = 14,
  TL_DATA_LOSS = 15,
  TL_UNAUTHENTICATED = 16
};

/* Makes a status, for a callback to return. TL_OK gives NULL. */
tl_status* tl_status_new(tl_code code, const char* message);
/* NULL gives TL_OK. */
tl_code tl_status_code(const tl_status* status);
/* The message lives as long as the status. NULL gives "". */
const char* tl_status_message(const tl_status* status);
void tl_status_release(tl_status* status);
/* For example "INVALID_ARGUMENT". The string is static. */
const char* tl_code_name(tl_code code);

/* A text owns bytes, which are followed by a zero byte that its size does not count. */
tl_status* tl_text_new(const char* data, size_t size, tl_text** out);
const char* tl_text_data(const tl_text* text);
size_t tl_text_size(const tl_text* text);
void tl_text_release(tl_text* text);

/* The library's version, as "MAJOR.MINOR.PATCH". The string is static. */
const char* tl_version(void);

/* The bytes held by live tensors and running calls, for garbage collectors and leak checks. */
int64_t tl_live_bytes(void);

#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_BASE_H_ */
