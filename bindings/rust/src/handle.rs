//! Owning a reference to an object of the C ABI.

use std::ptr::{null_mut, NonNull};

use crate::error::check;
use crate::sys::*;
use crate::Result;

pub(crate) trait Object {
    const RELEASE: unsafe extern "C" fn(*mut Self);
}

macro_rules! objects {
    ($($object:ident: $release:ident),*) => { $(impl Object for $object {
        const RELEASE: unsafe extern "C" fn(*mut Self) = $release;
    })* };
}
objects!(tl_text: tl_text_release, tl_context: tl_context_release, tl_tensor: tl_tensor_release,
         tl_variable: tl_variable_release, tl_op: tl_op_release, tl_function: tl_function_release,
         tl_prepared: tl_prepared_release, tl_scope: tl_scope_release,
         tl_trace_cache: tl_trace_cache_release, tl_trace_call: tl_trace_call_release,
         tl_optimizer: tl_optimizer_release, tl_generator: tl_generator_release);

/// Neither `Send` nor `Sync`: each type that wraps one says what the ABI allows it.
pub(crate) struct Handle<T: Object>(NonNull<T>);

impl<T: Object> Handle<T> {
    /// # Safety
    /// `owned` is not null, and the caller gives its reference up.
    #[inline]
    pub unsafe fn from_raw(owned: *mut T) -> Self {
        // SAFETY: as the caller promises.
        Handle(unsafe { NonNull::new_unchecked(owned) })
    }

    /// # Safety
    /// `call` gives a status that we own, or else puts a reference that we own in its argument.
    #[inline]
    pub unsafe fn new(call: impl FnOnce(*mut *mut T) -> Status) -> Result<Self> {
        let mut out = null_mut();
        // SAFETY: as the caller promises.
        unsafe { check(call(&mut out)).map(|()| Self::from_raw(out)) }
    }

    #[inline]
    pub fn raw(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T: Object> Drop for Handle<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: we own a reference, which may be released on any thread.
        unsafe { T::RELEASE(self.raw()) }
    }
}

impl Handle<tl_text> {
    pub fn into_string(self) -> String {
        // SAFETY: the bytes live as long as the text.
        let bytes = unsafe {
            std::slice::from_raw_parts(tl_text_data(self.raw()).cast(), tl_text_size(self.raw()))
        };
        String::from_utf8_lossy(bytes).into_owned()
    }
}
