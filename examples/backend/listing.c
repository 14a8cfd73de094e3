#include "listing.h"

#include <stdlib.h>
#include <string.h>

tl_status* out_of_memory(void) {
  return tl_status_new(TL_RESOURCE_EXHAUSTED, "the listing backend ran out of memory");
}

static tl_status* copy_string(const char* text, char** copy) {
  const size_t size = strlen(text) + 1;
  *copy = malloc(size);
  if (!*copy) return out_of_memory();
  memcpy(*copy, text, size);
  return NULL;
}

/* Where the symbol is, or belongs, among the values. */
static size_t place_of(const Listing* listing, const tl_tensor* symbol) {
  size_t low = 0, high = listing->num_values;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (listing->values[middle].id < tl_tensor_id(symbol)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static size_t number_of(const Listing* listing, const tl_tensor* symbol) {
  return listing->values[place_of(listing, symbol)].number;
}

static tl_status* add_value(Listing* listing, const tl_tensor* symbol) {
  if (listing->num_values == listing->capacity) {
    const size_t capacity = 2 * listing->capacity + 16;
    Value* values = realloc(listing->values, capacity * sizeof(Value));
    if (!values) return out_of_memory();
    listing->values = values;
    listing->capacity = capacity;
  }
  const size_t place = place_of(listing, symbol);
  Value* value = &listing->values[place];
  memmove(value + 1, value, (listing->num_values - place) * sizeof(Value));
  *value = (Value){tl_tensor_id(symbol), listing->num_values++};
  return NULL;
}

/* The step joins the list at once, so that whatever is added to it is freed with the list. */
static tl_status* add_step(Listing* listing, const char* name, tl_tensor* const* outputs,
                           size_t num_outputs) {
  Step* step = calloc(1, sizeof(Step));
  if (!step) return out_of_memory();
  *(listing->last ? &listing->last->next : &listing->first) = step;
  listing->last = step;
  step->first_output = listing->num_values;
  step->num_outputs = num_outputs;
  for (size_t i = 0; i < num_outputs; ++i) TRY(add_value(listing, outputs[i]));
  return copy_string(name, &step->name);
}

static tl_status* add_input(void* trace, const char* name, tl_tensor* symbol) {
  return add_step(trace, name, &symbol, 1);
}

static tl_status* add_op(void* trace, const tl_op* op, tl_tensor* const* outputs,
                         size_t num_outputs) {
  Listing* listing = trace;
  TRY(add_step(listing, tl_op_name(op), outputs, num_outputs));
  Step* step = listing->last;
  TRY(copy_string(tl_op_type(op), &step->type));
  step->inputs = calloc(tl_op_num_inputs(op) + 1, sizeof(size_t));
  step->attributes = calloc(tl_op_num_attrs(op) + 1, sizeof(Attribute));
  if (!step->inputs || !step->attributes) return out_of_memory();
  for (size_t i = 0; i < tl_op_num_inputs(op); ++i) {
    step->inputs[step->num_inputs++] = number_of(listing, tl_op_input(op, i));
  }
  for (size_t i = 0; i < tl_op_num_attrs(op); ++i) {
    Attribute* attribute = &step->attributes[step->num_attributes++];
    TRY(copy_string(tl_op_attr_name(op, i), &attribute->name));
    TRY(tl_attr_copy(tl_op_attr(op, i), &attribute->value));
  }
  return NULL;
}

static tl_status* finish(void* trace, tl_tensor* const* outputs, size_t num_outputs) {
  Listing* listing = trace;
  listing->results = calloc(num_outputs + 1, sizeof(size_t));
  if (!listing->results) return out_of_memory();
  for (size_t i = 0; i < num_outputs; ++i) listing->results[i] = number_of(listing, outputs[i]);
  return NULL;
}

const tl_trace_sink kListingSink = {sizeof(tl_trace_sink), add_input, add_op, finish};

void release_listing(void* trace) {
  Listing* listing = trace;
  while (listing->first) {
    Step* step = listing->first;
    listing->first = step->next;
    for (size_t i = 0; i < step->num_attributes; ++i) {
      free(step->attributes[i].name);
      tl_attr_release(step->attributes[i].value);
    }
    free(step->attributes);
    free(step->inputs);
    free(step->name);
    free(step->type);
    free(step);
  }
  free(listing->values);
  free(listing->results);
  free(listing);
}
