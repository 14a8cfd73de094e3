//! Running an op by its type, which is the way to reach a plugin's.

use crate::context::current;
use crate::error::{c_string, check};
use crate::handle::Handle;
use crate::sys::*;
use crate::tensor::{rank, receive_all};
use crate::{DType, Result, Tensor};

/// An op that is being built for the current context.
///
/// ```
/// # use tapeline::{Op, Tensor};
/// let x = Tensor::vector(&[3.0, 1.0, 2.0])?;
/// let largest = Op::new("TopK")?.input(&x)?.set("k", 2)?.run()?;
/// assert_eq!(largest[0].to_vec::<f64>()?, [3.0, 2.0]);
/// # Ok::<(), tapeline::Error>(())
/// ```
pub struct Op(Handle<tl_op>);

/// The value of an attribute.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug)]
pub enum Attribute<'a> {
    String(&'a str),
    Int(i64),
    Float(f64),
    Bool(bool),
    DType(DType),
    Shape(&'a [i64]),
    Tensor(&'a Tensor),
    Ints(&'a [i64]),
    Floats(&'a [f64]),
}

macro_rules! attributes {
    ($($variant:ident: $rust:ty),*) => { $(impl<'a> From<$rust> for Attribute<'a> {
        fn from(value: $rust) -> Self {
            Attribute::$variant(value)
        }
    })* };
}
attributes!(String: &'a str, Int: i64, Float: f64, Bool: bool, DType: DType, Tensor: &'a Tensor,
            Ints: &'a [i64], Floats: &'a [f64]);

impl Op {
    /// `op_type` is as in the op reference, such as `"MatMul"`.
    pub fn new(op_type: &str) -> Result<Op> {
        let op_type = c_string(op_type)?;
        // SAFETY: the op keeps its context alive, and stays on this thread.
        unsafe { Handle::new(|out| tl_op_new(current(), op_type.as_ptr(), out)).map(Op) }
    }

    /// Adds the next input.
    pub fn input(self, input: &Tensor) -> Result<Op> {
        // SAFETY: the op retains the tensor.
        unsafe { check(tl_op_add_input(self.0.raw(), input.raw())) }.map(|()| self)
    }

    /// Adds several.
    pub fn inputs(self, inputs: &[impl AsRef<Tensor>]) -> Result<Op> {
        inputs.iter().try_fold(self, |op, input| op.input(input.as_ref()))
    }

    /// Sets an attribute.
    pub fn set<'a>(self, name: &str, value: impl Into<Attribute<'a>>) -> Result<Op> {
        let owned_name = c_string(name)?;
        let (op, name) = (self.0.raw(), owned_name.as_ptr());
        // SAFETY: the op copies the name and the value.
        unsafe {
            check(match value.into() {
                Attribute::String(s) => tl_op_set_string(op, name, s.as_ptr().cast(), s.len()),
                Attribute::Int(value) => tl_op_set_int(op, name, value),
                Attribute::Float(value) => tl_op_set_float(op, name, value),
                Attribute::Bool(value) => tl_op_set_bool(op, name, value),
                Attribute::DType(value) => tl_op_set_dtype(op, name, value),
                Attribute::Shape(dims) => tl_op_set_shape(op, name, dims.as_ptr(), rank(dims)),
                Attribute::Tensor(value) => tl_op_set_tensor(op, name, value.raw()),
                Attribute::Ints(list) => tl_op_set_ints(op, name, list.as_ptr(), list.len()),
                Attribute::Floats(list) => tl_op_set_floats(op, name, list.as_ptr(), list.len()),
            })
        }
        .map(|()| self)
    }

    /// Runs the op, and gives its outputs.
    pub fn run(&self) -> Result<Vec<Tensor>> {
        let mut count = 0;
        // SAFETY: the library is told how much room there is.
        unsafe {
            check(tl_op_num_outputs(self.0.raw(), &mut count))?;
            receive_all(count, |out| tl_op_execute(self.0.raw(), out, &mut count))
        }
    }
}
