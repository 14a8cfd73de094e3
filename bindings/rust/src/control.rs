//! Branches, loops and checkpoints that stay in a trace. Each body is traced once, with symbols.

use std::ffi::CStr;

use crate::context::current;
use crate::handle::Handle;
use crate::sys::*;
use crate::tensor::{pointers, receive_all};
use crate::{Function, Outputs, Parameter, Result, Tensor};

fn like_each(tensors: &[impl AsRef<Tensor>]) -> Vec<Parameter> {
    tensors.iter().map(|tensor| Parameter::like(tensor.as_ref())).collect()
}

fn trace_body<R: Outputs>(
    name: &CStr,
    parameters: &[Parameter],
    body: impl FnOnce(&[Tensor]) -> Result<R>,
) -> Result<Function> {
    // SAFETY: the name is copied.
    let tracer = unsafe { Handle::new(|out| tl_body_tracer_new(current(), name.as_ptr(), out)) }?;
    Function::trace_in(tracer, parameters, body)
}

/// Runs one of two bodies on `inputs`, as a bool scalar says.
pub fn cond<R: Outputs>(
    predicate: &Tensor,
    if_true: impl FnOnce(&[Tensor]) -> Result<R>,
    if_false: impl FnOnce(&[Tensor]) -> Result<R>,
    inputs: &[impl AsRef<Tensor>],
) -> Result<R> {
    let first = trace_body(c"if_true", &like_each(inputs), if_true)?;
    let second = trace_body(c"if_false", &like_each(inputs), if_false)?;
    let (x, count) = (pointers(inputs), first.num_outputs());
    let (p, a, b) = (predicate.raw(), first.raw(), second.raw());
    // SAFETY: the arrays have the lengths that are given.
    unsafe {
        receive_all(count, |out| {
            tl_cond_functions(current(), p, a, b, x.as_ptr(), x.len(), out, count)
        })
    }
    .map(R::from_tensors)
}

/// Replaces the carries by `body` of them while `condition` of them is true.
pub fn while_loop<R: Outputs>(
    condition: impl FnOnce(&[Tensor]) -> Result<Tensor>,
    body: impl FnOnce(&[Tensor]) -> Result<R>,
    carries: &[impl AsRef<Tensor>],
) -> Result<R> {
    let test = trace_body(c"condition", &like_each(carries), condition)?;
    let step = trace_body(c"body", &like_each(carries), body)?;
    let x = pointers(carries);
    // SAFETY: there are as many outputs as carries.
    unsafe {
        receive_all(x.len(), |out| {
            tl_while_loop_functions(current(), test.raw(), step.raw(), x.as_ptr(), x.len(), out)
        })
    }
    .map(R::from_tensors)
}

/// A loop along the first axis of `xs`. `body` takes the carries and a row of each of `xs`, and
/// gives the next carries and a row of each result. This gives the last carries, and the results.
pub fn scan<R: Outputs>(
    body: impl FnOnce(&[Tensor]) -> Result<R>,
    carries: &[impl AsRef<Tensor>],
    xs: &[impl AsRef<Tensor>],
) -> Result<R> {
    let mut parameters = like_each(carries);
    parameters.extend(like_each(xs).into_iter().map(|Parameter { dtype, dims }| Parameter {
        dtype,
        dims: dims.map(|dims| dims.into_iter().skip(1).collect()),
    }));
    let step = trace_body(c"body", &parameters, body)?;
    let (c, x, count) = (pointers(carries), pointers(xs), step.num_outputs());
    // SAFETY: the arrays have the lengths that are given.
    unsafe {
        receive_all(count, |out| {
            let (c, n, x, m) = (c.as_ptr(), c.len(), x.as_ptr(), x.len());
            tl_scan_function(current(), step.raw(), c, n, x, m, -1, false, out, count)
        })
    }
    .map(R::from_tensors)
}

/// Runs `body`, but a tape keeps only its inputs, and computes the rest again for the gradient.
pub fn checkpoint<R: Outputs>(
    body: impl FnOnce(&[Tensor]) -> Result<R>,
    inputs: &[impl AsRef<Tensor>],
) -> Result<R> {
    let function = trace_body(c"body", &like_each(inputs), body)?;
    let (x, count) = (pointers(inputs), function.num_outputs());
    // SAFETY: the arrays have the lengths that are given.
    unsafe {
        receive_all(count, |out| {
            tl_checkpoint_function(current(), function.raw(), x.as_ptr(), x.len(), out, count)
        })
    }
    .map(R::from_tensors)
}
