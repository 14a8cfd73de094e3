//! Tensors, and arrays of them on their way across the ABI.

use std::fmt;
use std::ptr::null_mut;

use crate::context::current;
use crate::error::check;
use crate::handle::Handle;
use crate::sys::*;
use crate::{ops, Code, DType, Element, Error, Result, Variable};

/// An immutable array, or a symbol for one in a trace. A clone is another reference to it.
pub struct Tensor(Handle<tl_tensor>);

// SAFETY: the ABI lets threads share tensors and variables.
unsafe impl Send for Tensor {}
// SAFETY: likewise.
unsafe impl Sync for Tensor {}

impl Tensor {
    /// Copies row-major elements.
    pub fn new<T: Element>(elements: &[T], dims: &[i64]) -> Result<Tensor> {
        let (data, size) = (elements.as_ptr().cast(), size_of_val(elements));
        // SAFETY: the library checks the size against the shape, and copies both.
        unsafe {
            Tensor::receive(|out| {
                tl_tensor_new(current(), T::DTYPE, dims.as_ptr(), rank(dims), data, size, out)
            })
        }
    }

    /// A tensor of rank 1.
    pub fn vector<T: Element>(elements: &[T]) -> Result<Tensor> {
        Tensor::new(elements, &[elements.len() as i64])
    }

    /// A tensor of rank 0.
    pub fn scalar<T: Element>(value: T) -> Result<Tensor> {
        Tensor::new(&[value], &[])
    }

    /// The type of the elements.
    #[inline]
    pub fn dtype(&self) -> DType {
        // SAFETY: the tensor is live, and `DType` has every dtype of this major version.
        unsafe { tl_tensor_dtype(self.raw()) }
    }

    /// The dimensions. Only a symbol has an unknown rank (`None`) or an unknown dimension (-1).
    pub fn dims(&self) -> Option<&[i64]> {
        // SAFETY: the dimensions live as long as the tensor.
        unsafe {
            match usize::try_from(tl_tensor_rank(self.raw())).ok()? {
                0 => Some(&[]),
                rank => Some(std::slice::from_raw_parts(tl_tensor_dims(self.raw()), rank)),
            }
        }
    }

    /// The number of elements, if it is known.
    pub fn size(&self) -> Option<usize> {
        // SAFETY: the tensor is live.
        usize::try_from(unsafe { tl_tensor_size(self.raw()) }).ok()
    }

    /// Copies the elements out in row-major order. A trace could not repeat this or [`Self::item`],
    /// so a [`crate::Jit`] that meets one runs its closure each time.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        if self.dtype() != T::DTYPE {
            let message = format!("the tensor is {:?}, not {:?}", self.dtype(), T::DTYPE);
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let (value, count) = (self.for_host()?, self.size().unwrap_or(0));
        let mut bits = Vec::new();
        let no_room = |_| Error::new(Code::ResourceExhausted, "no memory for the elements");
        bits.try_reserve_exact(count).map_err(no_room)?;
        bits.resize(count, T::Bits::default());
        // SAFETY: the library writes no more than the size that it is given.
        unsafe {
            check(tl_tensor_read(value.raw(), bits.as_mut_ptr().cast(), size_of_val(&*bits)))
        }?;
        Ok(bits.into_iter().map(T::from_stored).collect())
    }

    /// The only element, of any dtype.
    pub fn item(&self) -> Result<f64> {
        let mut item = 0.0;
        // SAFETY: the tensor is live.
        unsafe { check(tl_tensor_item(self.for_host()?.raw(), &mut item)) }.map(|()| item)
    }

    /// The truth of the only element. A [`crate::Jit`] keeps one trace for each path that is taken.
    pub fn is_true(&self) -> Result<bool> {
        let mut truth = false;
        // SAFETY: the context and the tensor are live.
        unsafe { check(tl_trace_branch(current(), self.value()?.raw(), &mut truth)) }
            .map(|()| truth)
    }

    fn for_host(&self) -> Result<Tensor> {
        // SAFETY: the reason is copied.
        unsafe { check(tl_trace_break(current(), c"it reads the elements of a tensor".as_ptr())) }?;
        self.value()
    }

    /// A snapshot of the variable that this stands for, or else this tensor.
    pub(crate) fn value(&self) -> Result<Tensor> {
        Variable::of(self).map_or_else(|| Ok(self.clone()), |variable| variable.read())
    }

    /// The same value under a new handle, which a tape or a trace can tell from the old one.
    pub(crate) fn fresh(&self) -> Result<Tensor> {
        Variable::of(self).map_or_else(|| ops::identity(self), |_| Ok(self.clone()))
    }

    #[inline]
    pub(crate) fn raw(&self) -> *mut tl_tensor {
        self.0.raw()
    }

    /// # Safety
    /// `owned` is not null, and the caller gives its reference up.
    #[inline]
    pub(crate) unsafe fn from_raw(owned: *mut tl_tensor) -> Tensor {
        // SAFETY: as the caller promises.
        Tensor(unsafe { Handle::from_raw(owned) })
    }

    /// # Safety
    /// `call` gives a status that we own, or else a tensor that we own.
    pub(crate) unsafe fn receive(call: impl FnOnce(Out) -> Status) -> Result<Tensor> {
        // SAFETY: as the caller promises.
        unsafe { Handle::new(call) }.map(Tensor)
    }

    /// # Safety
    /// `borrowed` has `count` live tensors.
    pub(crate) unsafe fn retain_each(borrowed: In, count: usize) -> Vec<Tensor> {
        // SAFETY: as the caller promises.
        (0..count).filter_map(|i| unsafe { Tensor::retain(*borrowed.add(i)) }).collect()
    }

    /// # Safety
    /// `borrowed` is null or live.
    pub(crate) unsafe fn retain(borrowed: *mut tl_tensor) -> Option<Tensor> {
        // SAFETY: we own the reference that we add.
        (!borrowed.is_null()).then(|| unsafe { Tensor::from_raw(tl_tensor_retain(borrowed)) })
    }
}

impl Clone for Tensor {
    fn clone(&self) -> Tensor {
        // SAFETY: we own the reference that we add.
        unsafe { Tensor::from_raw(tl_tensor_retain(self.raw())) }
    }
}

impl AsRef<Tensor> for Tensor {
    fn as_ref(&self) -> &Tensor {
        self
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.dims() {
            Some(dims) => write!(formatter, "{:?}{dims:?}", self.dtype()),
            None => write!(formatter, "{:?}[..]", self.dtype()),
        }
    }
}

/// A length beyond `i32` becomes a rank that is still too large, and is refused.
pub(crate) fn rank(dims: &[i64]) -> i32 {
    dims.len().try_into().unwrap_or(i32::MAX)
}

pub(crate) fn pointers(tensors: &[impl AsRef<Tensor>]) -> Vec<*mut tl_tensor> {
    tensors.iter().map(|tensor| tensor.as_ref().raw()).collect()
}

/// # Safety
/// `call` gives a status that we own, or else fills `count` slots with null or owned tensors.
pub(crate) unsafe fn receive(
    count: usize,
    call: impl FnOnce(Out) -> Status,
) -> Result<Vec<Option<Tensor>>> {
    let mut slots = vec![null_mut(); count];
    // SAFETY: as the caller promises.
    unsafe {
        check(call(slots.as_mut_ptr()))?;
        Ok(slots.into_iter().map(|raw| (!raw.is_null()).then(|| Tensor::from_raw(raw))).collect())
    }
}

/// # Safety
/// As for [`receive`].
pub(crate) unsafe fn receive_all(
    count: usize,
    call: impl FnOnce(Out) -> Status,
) -> Result<Vec<Tensor>> {
    // SAFETY: as the caller promises.
    Ok(unsafe { receive(count, call) }?.into_iter().flatten().collect())
}
