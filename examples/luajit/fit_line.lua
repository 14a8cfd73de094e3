-- Fits a line to points through the bare C ABI, with a compiled training step.
local ffi = require("ffi")
local tl = ffi.load("tapeline")

-- Handles are opaque, so one pointer type can stand for all of them.
ffi.cdef([[
typedef struct handle* H;
const char* tl_status_message(H status);
void tl_status_release(H status);
H tl_eager_new(const void* options, H* out);
H tl_tracer_new(H outer, const char* backend, const char* name, H* out);
H tl_tracer_finalize(H ctx, const H* outputs, size_t count, H* out);
H tl_tape_new(H parent, const void* options, H* out);
H tl_tape_watch(H tape, H tensor);
H tl_tape_gradient(H tape, const H* targets, const H* weights, size_t num_targets,
                   const H* sources, size_t num_sources, H* grads);
H tl_tensor_new(H ctx, int32_t dtype, const int64_t* dims, int32_t rank, const void* data,
                size_t size, H* out);
H tl_tensor_item(H tensor, double* out);
H tl_variable_new(H ctx, H initial, H* out);
H tl_variable_handle(H variable);
H tl_read_variable(H ctx, H variable, H* out);
H tl_assign_sub_variable(H ctx, H variable, H value);
H tl_function_call(H ctx, H f, const H* inputs, size_t num_inputs, H* outputs, size_t num_outputs);
H tl_add(H ctx, H a, H b, H* out);
H tl_sub(H ctx, H a, H b, H* out);
H tl_mul(H ctx, H a, H b, H* out);
void tl_context_release(H ctx);
void tl_function_release(H f);
void tl_tensor_release(H tensor);
void tl_variable_release(H variable);
]])
local FLOAT64 = 13

local function check(status)
  if status == nil then return end
  local message = ffi.string(tl.tl_status_message(status))
  tl.tl_status_release(status)
  error(message, 2)
end

-- Makes a call whose last argument receives a handle, which the collector will release.
local function new(kind, call, ...)
  local arguments, count, out = { ... }, select("#", ...) + 1, ffi.new("H[1]")
  arguments[count] = out
  check(tl["tl_" .. call](unpack(arguments, 1, count)))
  return ffi.gc(out[0], tl["tl_" .. kind .. "_release"])
end

local function vector(values)
  local dims, data = ffi.new("int64_t[1]", #values), ffi.new("double[?]", #values, values)
  return new("tensor", "tensor_new", nil, FLOAT64, dims, 1, data, ffi.sizeof(data))
end

local eager = new("context", "eager_new", nil)
local x, y, rate = vector({ -1, 0, 1, 2 }), vector({ -3, -1, 1, 3 }), vector({ 0.075 })
local line = {}
for i = 1, 2 do line[i] = new("variable", "variable_new", eager, vector({ 0 })) end

-- Trace a step of gradient descent on the sum of the squared errors.
local tracer = new("context", "tracer_new", nil, nil, nil)
local tape = new("context", "tape_new", tracer, nil)
local slope, intercept = tl.tl_variable_handle(line[1]), tl.tl_variable_handle(line[2])
check(tl.tl_tape_watch(tape, slope))
check(tl.tl_tape_watch(tape, intercept))
local guess = new("tensor", "add", tape, new("tensor", "mul", tape, slope, x), intercept)
local miss = new("tensor", "sub", tape, guess, y)
local squares, grads = new("tensor", "mul", tape, miss, miss), ffi.new("H[2]")
local sources = ffi.new("H[2]", slope, intercept)
check(tl.tl_tape_gradient(tape, ffi.new("H[1]", squares), nil, 1, sources, 2, grads))
for i = 1, 2 do
  local change = new("tensor", "mul", tracer, rate, ffi.gc(grads[i - 1], tl.tl_tensor_release))
  check(tl.tl_assign_sub_variable(tracer, line[i], change))
end
local step = new("function", "tracer_finalize", tracer, nil, 0)

for _ = 1, 100 do check(tl.tl_function_call(eager, step, nil, 0, nil, 0)) end

local fitted = ffi.new("double[2]")
for i = 1, 2 do
  check(tl.tl_tensor_item(new("tensor", "read_variable", eager, line[i]), fitted + (i - 1)))
end
print(string.format("slope %.2f, intercept %.2f", fitted[0], fitted[1]))
