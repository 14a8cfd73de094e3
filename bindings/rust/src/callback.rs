//! Running closures for the library, which no panic may reach.

use std::any::Any;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::ptr::null_mut;

use crate::context::run_in;
use crate::error::check;
use crate::sys::*;
use crate::{Code, Error, Result, Tensor};

pub(crate) fn panic_error(payload: &(dyn Any + Send)) -> Error {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    Error::new(Code::Internal, format!("a closure panicked: {text}"))
}

fn contain<T>(function: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(function)).unwrap_or_else(|payload| {
        let error = panic_error(&*payload);
        // Dropping a payload may panic in turn.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(payload))).map_err(std::mem::forget);
        Err(error)
    })
}

/// Runs the closure of a callback that was given `pool`, and hands over its `count` results.
///
/// # Safety
/// `pool` is the callback's context, and `outputs` has room for `count` tensors.
pub(crate) unsafe fn answer(
    pool: Ctx,
    outputs: Out,
    count: usize,
    function: impl FnOnce() -> Result<Vec<Option<Tensor>>>,
) -> Status {
    // SAFETY: the pool's parent is the context of the call under way, and outlives the callback.
    let outcome = contain(|| unsafe {
        let results = run_in(tl_context_parent(pool), function)?;
        if results.len() != count {
            let message = format!("the closure gave {} tensors, not {count}", results.len());
            return Err(Error::new(Code::InvalidArgument, message));
        }
        for (index, result) in results.iter().enumerate() {
            let Some(result) = result else { continue };
            check(tl_pool_adopt(pool, tl_tensor_retain(result.raw())))?;
            *outputs.add(index) = result.raw();
        }
        Ok(())
    });
    outcome.map_or_else(|error| error.to_status(), |()| null_mut())
}

/// Gives `value` to the library, which may use it and drop it on any thread.
pub(crate) fn user_data<T: Send + Sync + 'static>(value: T) -> (Data, Destructor) {
    unsafe extern "C" fn destroy<T>(data: Data) {
        // SAFETY: the library calls this once, with the box below.
        let value = unsafe { Box::from_raw(data.cast::<T>()) };
        // A destructor has no way to fail.
        let _ = contain(|| {
            drop(value);
            Ok(())
        });
    }
    (Box::into_raw(Box::new(value)).cast(), Some(destroy::<T>))
}
