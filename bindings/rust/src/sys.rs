//! The part of the C ABI that the crate uses, apart from the ops. The headers say what each does.
#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_void};

use crate::DType;

macro_rules! opaque {
    ($($name:ident)*) => { $(#[repr(C)] pub struct $name([u8; 0]);)* };
}
opaque!(tl_status tl_text tl_context tl_tensor tl_variable tl_op tl_function tl_prepared tl_scope
        tl_trace_cache tl_trace_call tl_optimizer tl_generator);

pub type Status = *mut tl_status;
pub type Ctx = *mut tl_context;
/// An array of borrowed tensors.
pub type In = *const *mut tl_tensor;
/// Room for tensors.
pub type Out = *mut *mut tl_tensor;
pub type Str = *const c_char;
pub type Data = *mut c_void;

pub type Destructor = Option<unsafe extern "C" fn(Data)>;
pub type GradientFunction =
    unsafe extern "C" fn(Data, Ctx, *const tl_op, In, In, usize, Out) -> Status;
pub type CheckedFunction = unsafe extern "C" fn(Data, Ctx, In, usize, Out) -> Status;
pub type ScopeEnter = unsafe extern "C" fn(Data, Ctx, Out) -> Status;
pub type ScopeExit = unsafe extern "C" fn(Data, Ctx, *mut tl_tensor, *const tl_status) -> Status;
pub type ScopeBody = unsafe extern "C" fn(Data, Ctx, *mut tl_tensor, Out, usize) -> Status;

#[repr(C)]
pub struct tl_eager_options {
    pub struct_size: usize,
    pub threads: i32,
    pub memory_limit: i64,
}

#[repr(C)]
pub struct tl_tape_options {
    pub struct_size: usize,
    pub persistent: bool,
    pub watch_variables: bool,
    pub registry: Data,
}

#[repr(C)]
pub struct tl_trace_cache_options {
    pub struct_size: usize,
    pub name: Str,
    pub parameter_names: *const Str,
    pub num_parameter_names: usize,
    pub backend: Str,
    pub fullgraph: bool,
    pub max_traces: i32,
    pub max_paths: i32,
}

#[rustfmt::skip]
extern "C" {
    pub fn tl_status_new(code: i32, message: Str) -> Status;
    pub fn tl_status_code(status: *const tl_status) -> i32;
    pub fn tl_status_message(status: *const tl_status) -> Str;
    pub fn tl_status_release(status: Status);
    pub fn tl_text_data(text: *const tl_text) -> Str;
    pub fn tl_text_size(text: *const tl_text) -> usize;
    pub fn tl_text_release(text: *mut tl_text);
    pub fn tl_live_bytes() -> i64;
    pub fn tl_backend_name(index: usize) -> Str;
    pub fn tl_set_default_backend(name: Str) -> Status;
    pub fn tl_plugin_load(path: Str, backend: *mut Str) -> Status;

    pub fn tl_dtype_promote(a: DType, b: DType, out: *mut DType) -> Status;
    pub fn tl_dtype_for_scalar(scalar: DType, other: DType, out: *mut DType) -> Status;
    pub fn tl_tensor_new(ctx: Ctx, dtype: DType, dims: *const i64, rank: i32, data: *const c_void,
                         size: usize, out: Out) -> Status;
    pub fn tl_tensor_retain(tensor: *mut tl_tensor) -> *mut tl_tensor;
    pub fn tl_tensor_release(tensor: *mut tl_tensor);
    pub fn tl_tensor_dtype(tensor: *const tl_tensor) -> DType;
    pub fn tl_tensor_rank(tensor: *const tl_tensor) -> i32;
    pub fn tl_tensor_dims(tensor: *const tl_tensor) -> *const i64;
    pub fn tl_tensor_size(tensor: *const tl_tensor) -> i64;
    pub fn tl_tensor_read(tensor: *const tl_tensor, data: Data, size: usize) -> Status;
    pub fn tl_tensor_item(tensor: *const tl_tensor, out: *mut f64) -> Status;
    pub fn tl_tensor_variable(handle: *mut tl_tensor) -> *mut tl_variable;
    pub fn tl_variable_new(ctx: Ctx, initial: *mut tl_tensor, out: *mut *mut tl_variable) -> Status;
    pub fn tl_variable_handle(variable: *mut tl_variable) -> *mut tl_tensor;
    pub fn tl_variable_release(variable: *mut tl_variable);

    pub fn tl_eager_new(options: *const tl_eager_options, out: *mut Ctx) -> Status;
    pub fn tl_no_grad_new(parent: Ctx, out: *mut Ctx) -> Status;
    pub fn tl_pool_adopt(pool: Ctx, tensor: *mut tl_tensor) -> Status;
    pub fn tl_context_parent(ctx: *const tl_context) -> Ctx;
    pub fn tl_context_release(ctx: Ctx);

    pub fn tl_op_new(ctx: Ctx, op_type: Str, out: *mut *mut tl_op) -> Status;
    pub fn tl_op_release(op: *mut tl_op);
    pub fn tl_op_add_input(op: *mut tl_op, input: *mut tl_tensor) -> Status;
    pub fn tl_op_set_string(op: *mut tl_op, name: Str, value: Str, size: usize) -> Status;
    pub fn tl_op_set_int(op: *mut tl_op, name: Str, value: i64) -> Status;
    pub fn tl_op_set_float(op: *mut tl_op, name: Str, value: f64) -> Status;
    pub fn tl_op_set_bool(op: *mut tl_op, name: Str, value: bool) -> Status;
    pub fn tl_op_set_dtype(op: *mut tl_op, name: Str, value: DType) -> Status;
    pub fn tl_op_set_shape(op: *mut tl_op, name: Str, dims: *const i64, rank: i32) -> Status;
    pub fn tl_op_set_tensor(op: *mut tl_op, name: Str, value: *mut tl_tensor) -> Status;
    pub fn tl_op_set_ints(op: *mut tl_op, name: Str, values: *const i64, count: usize) -> Status;
    pub fn tl_op_set_floats(op: *mut tl_op, name: Str, values: *const f64, count: usize) -> Status;
    pub fn tl_op_num_outputs(op: *mut tl_op, out: *mut usize) -> Status;
    pub fn tl_op_execute(op: *mut tl_op, outputs: Out, count: *mut usize) -> Status;
    pub fn tl_op_num_inputs(op: *const tl_op) -> usize;
    pub fn tl_op_input(op: *const tl_op, index: usize) -> *mut tl_tensor;

    pub fn tl_tape_new(parent: Ctx, options: *const tl_tape_options, out: *mut Ctx) -> Status;
    pub fn tl_tape_watch(tape: Ctx, tensor: *mut tl_tensor) -> Status;
    pub fn tl_tape_gradient(tape: Ctx, targets: In, target_grads: In, num_targets: usize,
                            sources: In, num_sources: usize, grads: Out) -> Status;
    pub fn tl_custom_gradient(ctx: Ctx, inputs: In, num_inputs: usize, values: In,
                              num_values: usize, function: GradientFunction, user_data: Data,
                              destructor: Destructor, outputs: Out) -> Status;

    pub fn tl_jvp_new(parent: Ctx, out: *mut Ctx) -> Status;
    pub fn tl_jvp_watch(jvp: Ctx, primal: *mut tl_tensor, tangent: *mut tl_tensor) -> Status;
    pub fn tl_jvp_tangent(jvp: Ctx, primal: *mut tl_tensor, out: Out) -> Status;
    pub fn tl_vmap_new(parent: Ctx, size: i64, out: *mut Ctx) -> Status;
    pub fn tl_vmap_batch(vmap: Ctx, stack: *mut tl_tensor, axis: i64, out: Out) -> Status;
    pub fn tl_vmap_unbatch(vmap: Ctx, item: *mut tl_tensor, axis: i64, out: Out) -> Status;
    pub fn tl_tape_jacobian(tape: Ctx, target: *mut tl_tensor, sources: In, count: usize,
                            jacobians: Out) -> Status;
    pub fn tl_hessian(ctx: Ctx, function: CheckedFunction, user_data: Data, inputs: In,
                      count: usize, blocks: Out) -> Status;
    pub fn tl_hessian_vector_product(ctx: Ctx, function: CheckedFunction, user_data: Data,
                                     inputs: In, vectors: In, count: usize, products: Out) -> Status;

    pub fn tl_tracer_new(outer: Ctx, backend: Str, name: Str, out: *mut Ctx) -> Status;
    pub fn tl_body_tracer_new(outer: Ctx, name: Str, out: *mut Ctx) -> Status;
    pub fn tl_tracer_add_parameter(ctx: Ctx, name: Str, dtype: DType, dims: *const i64, rank: i32,
                                   out: Out) -> Status;
    pub fn tl_tracer_finalize(ctx: Ctx, outputs: In, count: usize,
                              out: *mut *mut tl_function) -> Status;
    pub fn tl_function_retain(function: *mut tl_function) -> *mut tl_function;
    pub fn tl_function_release(function: *mut tl_function);
    pub fn tl_function_backend(function: *const tl_function) -> Str;
    pub fn tl_function_parameter(function: *const tl_function, index: usize) -> *mut tl_tensor;
    pub fn tl_function_num_outputs(function: *const tl_function) -> usize;
    pub fn tl_function_op_type(function: *const tl_function, index: usize) -> Str;
    pub fn tl_function_call(ctx: Ctx, function: *mut tl_function, inputs: In, num_inputs: usize,
                            outputs: Out, num_outputs: usize) -> Status;
    pub fn tl_function_print(function: *mut tl_function, stage: Str, inputs: In, count: usize,
                             out: *mut *mut tl_text) -> Status;
    pub fn tl_prepared_new(ctx: Ctx, function: *mut tl_function, examples: In, count: usize,
                           out: *mut *mut tl_prepared) -> Status;
    pub fn tl_prepared_output(prepared: *const tl_prepared, index: usize) -> *mut tl_tensor;
    pub fn tl_prepared_run(prepared: *mut tl_prepared, inputs: *const *const c_void,
                           num_inputs: usize, outputs: *const Data, num_outputs: usize) -> Status;
    pub fn tl_prepared_release(prepared: *mut tl_prepared);

    pub fn tl_cond_functions(ctx: Ctx, predicate: *mut tl_tensor, if_true: *mut tl_function,
                             if_false: *mut tl_function, inputs: In, num_inputs: usize,
                             outputs: Out, num_outputs: usize) -> Status;
    pub fn tl_while_loop_functions(ctx: Ctx, condition: *mut tl_function, body: *mut tl_function,
                                   carries: In, num_carries: usize, outputs: Out) -> Status;
    pub fn tl_scan_function(ctx: Ctx, body: *mut tl_function, carries: In, num_carries: usize,
                            xs: In, num_xs: usize, length: i64, reverse: bool, outputs: Out,
                            num_outputs: usize) -> Status;
    pub fn tl_checkpoint_function(ctx: Ctx, body: *mut tl_function, inputs: In, num_inputs: usize,
                                  outputs: Out, num_outputs: usize) -> Status;

    pub fn tl_scope_new(enter: ScopeEnter, exit: ScopeExit, user_data: Data, destructor: Destructor,
                        out: *mut *mut tl_scope) -> Status;
    pub fn tl_scope_run(ctx: Ctx, scope: *mut tl_scope, body: ScopeBody, user_data: Data,
                        outputs: Out, num_outputs: usize) -> Status;
    pub fn tl_scope_release(scope: *mut tl_scope);

    pub fn tl_trace_cache_new(options: *const tl_trace_cache_options,
                              out: *mut *mut tl_trace_cache) -> Status;
    pub fn tl_trace_cache_release(cache: *mut tl_trace_cache);
    pub fn tl_trace_cache_trace_count(cache: *const tl_trace_cache) -> i64;
    pub fn tl_trace_cache_explain(cache: *const tl_trace_cache, out: *mut *mut tl_text) -> Status;
    pub fn tl_trace_cache_skips_call(cache: *mut tl_trace_cache) -> bool;
    pub fn tl_trace_call_new(out: *mut *mut tl_trace_call) -> Status;
    pub fn tl_trace_call_release(call: *mut tl_trace_call);
    pub fn tl_trace_call_add_tensor(call: *mut tl_trace_call, tensor: *mut tl_tensor) -> Status;
    pub fn tl_trace_call_add_int(call: *mut tl_trace_call, value: i64) -> Status;
    pub fn tl_trace_call_add_float(call: *mut tl_trace_call, value: f64) -> Status;
    pub fn tl_trace_call_add_string(call: *mut tl_trace_call, value: Str, size: usize) -> Status;
    pub fn tl_trace_call_add_group(call: *mut tl_trace_call, tag: u16, count: usize) -> Status;
    pub fn tl_trace_call_begin(call: *mut tl_trace_call, cache: *mut tl_trace_cache,
                               ctx: Ctx) -> Status;
    pub fn tl_trace_call_next(call: *mut tl_trace_call, user_data: *mut Data) -> bool;
    pub fn tl_trace_call_run(call: *mut tl_trace_call, outputs: Out, count: usize,
                             ran: *mut bool) -> Status;
    pub fn tl_trace_call_record(call: *mut tl_trace_call, out: *mut Ctx) -> Status;
    pub fn tl_trace_call_finish(call: *mut tl_trace_call, outputs: In, count: usize, miss: Str,
                                user_data: Data, destructor: Destructor) -> Status;
    pub fn tl_trace_branch(ctx: Ctx, condition: *mut tl_tensor, out: *mut bool) -> Status;
    pub fn tl_trace_break(ctx: Ctx, reason: Str) -> Status;

    pub fn tl_sgd_new(ctx: Ctx, parameters: *const *mut tl_variable, count: usize, rate: f64,
                      momentum: f64, nesterov: bool, weight_decay: f64,
                      out: *mut *mut tl_optimizer) -> Status;
    pub fn tl_adamw_new(ctx: Ctx, parameters: *const *mut tl_variable, count: usize, rate: f64,
                        beta1: f64, beta2: f64, epsilon: f64, weight_decay: f64,
                        out: *mut *mut tl_optimizer) -> Status;
    pub fn tl_optimizer_step(ctx: Ctx, optimizer: *mut tl_optimizer, gradients: In,
                             count: usize) -> Status;
    pub fn tl_optimizer_learning_rate(optimizer: *const tl_optimizer) -> *mut tl_variable;
    pub fn tl_optimizer_release(optimizer: *mut tl_optimizer);
    pub fn tl_generator_new(ctx: Ctx, seed: u64, out: *mut *mut tl_generator) -> Status;
    pub fn tl_generator_state(generator: *mut tl_generator) -> *mut tl_variable;
    pub fn tl_generator_release(generator: *mut tl_generator);
}
