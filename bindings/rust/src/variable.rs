//! Variables, the one mutable thing.

use std::ops::Deref;

use crate::context::current;
use crate::handle::Handle;
use crate::sys::*;
use crate::{ops, Result, Tensor};

/// It keeps its dtype and shape, and each update is atomic. It stands wherever a tensor is
/// expected, and is then read. A clone is the same variable.
#[derive(Clone, Debug)]
pub struct Variable(Tensor);

impl Variable {
    /// One that is made in a trace is fresh on each call.
    pub fn new(initial: &Tensor) -> Result<Variable> {
        // SAFETY: the context and the tensor are live, and so is the new variable.
        unsafe {
            let variable = Handle::new(|out| tl_variable_new(current(), initial.raw(), out))?;
            Ok(Variable::retain(variable.raw()))
        }
    }

    /// A snapshot, which later writes do not change.
    pub fn read(&self) -> Result<Tensor> {
        ops::read_variable(self)
    }

    /// Replaces the value.
    pub fn assign(&self, value: &Tensor) -> Result<()> {
        ops::assign_variable(self, value)
    }

    /// Adds to the value.
    pub fn assign_add(&self, value: &Tensor) -> Result<()> {
        ops::assign_add_variable(self, value)
    }

    /// Subtracts from the value.
    pub fn assign_sub(&self, value: &Tensor) -> Result<()> {
        ops::assign_sub_variable(self, value)
    }

    /// The variable that a handle stands for, if any.
    pub(crate) fn of(handle: &Tensor) -> Option<Variable> {
        // SAFETY: the tensor is live.
        let variable = unsafe { tl_tensor_variable(handle.raw()) };
        (!variable.is_null()).then(|| Variable(handle.clone()))
    }

    /// # Safety
    /// `borrowed` is live.
    pub(crate) unsafe fn retain(borrowed: *mut tl_variable) -> Variable {
        // SAFETY: a live variable has a handle, which keeps it alive.
        Variable(unsafe { Tensor::from_raw(tl_tensor_retain(tl_variable_handle(borrowed))) })
    }

    pub(crate) fn raw_variable(&self) -> *mut tl_variable {
        // SAFETY: the tensor is live.
        unsafe { tl_tensor_variable(self.0.raw()) }
    }
}

impl Deref for Variable {
    type Target = Tensor;

    fn deref(&self) -> &Tensor {
        &self.0
    }
}

impl AsRef<Tensor> for Variable {
    fn as_ref(&self) -> &Tensor {
        self
    }
}
