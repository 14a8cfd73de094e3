/* A trace in this backend's own form: a list of steps, over values that are numbered from 0. */
#ifndef LISTING_H_
#define LISTING_H_

#include <tapeline/backend.h>
#include <tapeline/operation.h>

#define TRY(call)                \
  do {                           \
    tl_status* status_ = call;   \
    if (status_) return status_; \
  } while (0)

typedef struct {
  char* name;
  tl_attr* value;
} Attribute;

typedef struct Step {
  struct Step* next;
  char* type; /* NULL for an input of the function */
  char* name;
  size_t* inputs;
  size_t num_inputs;
  Attribute* attributes;
  size_t num_attributes;
  size_t first_output;
  size_t num_outputs;
} Step;

typedef struct {
  uint64_t id; /* of the symbol */
  size_t number;
} Value;

typedef struct {
  Step* first;
  Step* last;
  Value* values; /* sorted by id */
  size_t num_values;
  size_t capacity;
  size_t* results;
} Listing;

/* Fills in a Listing that starts as zeros. */
extern const tl_trace_sink kListingSink;

void release_listing(void* trace);
tl_status* out_of_memory(void);

#endif /* LISTING_H_ */
