//! Explicit tracing, and the functions that it gives.

use std::ptr::null;

use crate::context::current;
use crate::error::{as_ptr_or_null, c_string, string};
use crate::handle::Handle;
use crate::sys::*;
use crate::tensor::{pointers, rank, receive_all};
use crate::{DType, Outputs, Result, Tensor};

/// A parameter of a trace.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The type of its elements.
    pub dtype: DType,
    /// `None` for an unknown rank. An unknown dimension is -1.
    pub dims: Option<Vec<i64>>,
}

impl Parameter {
    /// One of a known rank.
    pub fn new(dtype: DType, dims: &[i64]) -> Parameter {
        Parameter { dtype, dims: Some(dims.into()) }
    }

    /// One with the dtype and the shape of `example`.
    pub fn like(example: &Tensor) -> Parameter {
        Parameter { dtype: example.dtype(), dims: example.dims().map(Vec::from) }
    }
}

/// An immutable list of ops, which is compiled when it is called.
pub struct Function(Handle<tl_function>);

// SAFETY: the ABI lets threads share a function, and the closures in one are Send and Sync.
unsafe impl Send for Function {}
// SAFETY: likewise.
unsafe impl Sync for Function {}

impl Function {
    /// Calls `body` once, with symbols. `None` means the default backend.
    pub fn trace<R: Outputs>(
        backend: Option<&str>,
        parameters: &[Parameter],
        body: impl FnOnce(&[Tensor]) -> Result<R>,
    ) -> Result<Function> {
        let backend = backend.map(c_string).transpose()?;
        // SAFETY: the name is copied.
        let tracer = unsafe {
            Handle::new(|out| tl_tracer_new(current(), as_ptr_or_null(&backend), null(), out))
        };
        Function::trace_in(tracer?, parameters, body)
    }

    pub(crate) fn trace_in<R: Outputs>(
        tracer: Handle<tl_context>,
        parameters: &[Parameter],
        body: impl FnOnce(&[Tensor]) -> Result<R>,
    ) -> Result<Function> {
        let (ctx, mut inputs) = (tracer.raw(), Vec::new());
        for Parameter { dtype, dims } in parameters {
            let (dims, rank) = dims.as_ref().map_or((null(), -1), |d| (d.as_ptr(), rank(d)));
            // SAFETY: the dimensions are copied.
            inputs.push(unsafe {
                Tensor::receive(|out| tl_tracer_add_parameter(ctx, null(), *dtype, dims, rank, out))
            }?);
        }
        let outputs = tracer.run(|| body(&inputs))?.into_tensors();
        // SAFETY: the array has the length that is given.
        unsafe {
            Handle::new(|out| {
                tl_tracer_finalize(ctx, pointers(&outputs).as_ptr(), outputs.len(), out)
            })
        }
        .map(Function)
    }

    /// Runs compiled code or, in a trace, takes the ops in.
    pub fn call(&self, inputs: &[impl AsRef<Tensor>]) -> Result<Vec<Tensor>> {
        let (inputs, count) = (pointers(inputs), self.num_outputs());
        // SAFETY: the arrays have the lengths that are given.
        unsafe {
            receive_all(count, |out| {
                tl_function_call(current(), self.raw(), inputs.as_ptr(), inputs.len(), out, count)
            })
        }
    }

    /// How many tensors a call gives.
    pub fn num_outputs(&self) -> usize {
        // SAFETY: the function is live.
        unsafe { tl_function_num_outputs(self.raw()) }
    }

    /// The name of its backend.
    pub fn backend(&self) -> String {
        // SAFETY: the name lives as long as the function.
        unsafe { string(tl_function_backend(self.raw())) }.unwrap_or_default()
    }

    /// The type of each op, in order.
    pub fn op_types(&self) -> Vec<String> {
        // SAFETY: the names live as long as the function.
        (0..).map_while(|i| unsafe { string(tl_function_op_type(self.raw(), i)) }).collect()
    }

    /// The function in its backend's form, at a stage such as `"traced"` or `"specialized"`.
    pub fn print(&self, stage: &str) -> Result<String> {
        let stage = c_string(stage)?;
        // SAFETY: the stage is only read.
        unsafe { Handle::new(|out| tl_function_print(self.raw(), stage.as_ptr(), null(), 0, out)) }
            .map(Handle::into_string)
    }

    pub(crate) fn raw(&self) -> *mut tl_function {
        self.0.raw()
    }
}

impl Clone for Function {
    fn clone(&self) -> Function {
        // SAFETY: we own the reference that we add.
        Function(unsafe { Handle::from_raw(tl_function_retain(self.raw())) })
    }
}
