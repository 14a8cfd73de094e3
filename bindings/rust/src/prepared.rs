//! Calls that are compiled up front, and run on the caller's own slices.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::null;

use crate::context::current;
use crate::error::check;
use crate::handle::Handle;
use crate::sys::*;
use crate::{Code, Element, Error, Function, Result, Tensor};

/// A call of a function whose parameters and outputs all have the number type `T`, and known
/// shapes. Running it does not allocate.
pub struct Prepared<T> {
    handle: Handle<tl_prepared>,
    /// The lengths of the inputs, and then of the outputs.
    lengths: Vec<usize>,
    buffers: Vec<*mut c_void>,
    element: PhantomData<T>,
}

// SAFETY: it holds an eager context and a function, and `run` keeps it to one thread at a time.
unsafe impl<T> Send for Prepared<T> {}

impl<T: Element<Bits = T>> Prepared<T> {
    /// The current context must be eager.
    pub fn new(function: &Function) -> Result<Self> {
        let raw = function.raw();
        // SAFETY: the call keeps the context and the function alive, and the symbols are retained.
        let (handle, operands) = unsafe {
            let handle = Handle::new(|out| tl_prepared_new(current(), raw, null(), 0, out))?;
            let inputs = (0..).map_while(|i| Tensor::retain(tl_function_parameter(raw, i)));
            let outputs = (0..).map_while(|i| Tensor::retain(tl_prepared_output(handle.raw(), i)));
            let operands: Vec<_> = inputs.chain(outputs).collect();
            (handle, operands)
        };
        let length = |operand: &Tensor| {
            let refusal = || format!("an operand is {operand:?}, not of {:?}", T::DTYPE);
            let length = operand.size().filter(|_| operand.dtype() == T::DTYPE);
            length.ok_or_else(|| Error::new(Code::InvalidArgument, refusal()))
        };
        let lengths: Vec<_> = operands.iter().map(length).collect::<Result<_>>()?;
        let buffers = Vec::with_capacity(lengths.len());
        Ok(Prepared { handle, lengths, buffers, element: PhantomData })
    }

    /// Takes one row-major slice for each parameter, and one for each output.
    pub fn run(&mut self, inputs: &[&[T]], outputs: &mut [&mut [T]]) -> Result<()> {
        let given = inputs.iter().map(|x| x.len()).chain(outputs.iter().map(|y| y.len()));
        if !given.eq(self.lengths.iter().copied()) {
            let message = format!("the slices must have the lengths {:?}", self.lengths);
            return Err(Error::new(Code::InvalidArgument, message));
        }
        self.buffers.clear();
        self.buffers.extend(inputs.iter().map(|x| x.as_ptr().cast_mut().cast()));
        self.buffers.extend(outputs.iter_mut().map(|y| y.as_mut_ptr().cast()));
        let (x, y) = self.buffers.split_at(inputs.len());
        // SAFETY: each slice has its operand's type and length, and the library checks the counts.
        unsafe {
            check(tl_prepared_run(
                self.handle.raw(),
                x.as_ptr().cast(),
                x.len(),
                y.as_ptr(),
                y.len(),
            ))
        }
    }
}
