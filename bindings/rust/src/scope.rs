//! Scopes whose entry and exit stay in a trace.

use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::ptr::null_mut;

use crate::callback::{answer, panic_error, user_data};
use crate::context::current;
use crate::error::check;
use crate::handle::Handle;
use crate::sys::*;
use crate::{Code, Error, Result, Tensor};

/// An entry and an exit, to be run around any number of bodies.
pub struct Scope(Handle<tl_scope>);

// SAFETY: the ABI lets threads share a scope, and its closures are Send and Sync.
unsafe impl Send for Scope {}
// SAFETY: likewise.
unsafe impl Sync for Scope {}

type Enter = dyn Fn() -> Result<Option<Tensor>> + Send + Sync;
type Exit = dyn Fn(Option<&Tensor>, Option<&Error>) -> Result<()> + Send + Sync;
type Body<'a> = &'a mut dyn FnMut(Option<&Tensor>) -> Result<()>;

struct Closures(Box<Enter>, Box<Exit>);

impl Scope {
    /// `enter` may give a value, for the body and for `exit`, which also gets the body's error. A
    /// tracer calls `exit` once more, to learn what to do if an op fails later. A panic in either
    /// becomes an error.
    pub fn new(
        enter: impl Fn() -> Result<Option<Tensor>> + Send + Sync + 'static,
        exit: impl Fn(Option<&Tensor>, Option<&Error>) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Scope> {
        let (data, destructor) = user_data(Closures(Box::new(enter), Box::new(exit)));
        // SAFETY: `data` is what the two callbacks expect.
        unsafe { Handle::new(|out| tl_scope_new(call_enter, call_exit, data, destructor, out)) }
            .map(Scope)
    }

    /// Runs `body` inside the scope. If it panics, the scope exits and the panic then goes on.
    pub fn run<R>(&self, body: impl FnOnce(Option<&Tensor>) -> Result<R>) -> Result<R> {
        let (mut body, mut outcome) = (Some(body), None);
        let never_ran = || Error::new(Code::Internal, "a scope must run its body once");
        let mut once = |value: Option<&Tensor>| {
            let body = body.take().ok_or_else(never_ran)?;
            match outcome.insert(catch_unwind(AssertUnwindSafe(|| body(value)))) {
                Ok(result) => result.as_ref().map(drop).map_err(Error::clone),
                Err(payload) => Err(panic_error(&**payload)),
            }
        };
        let mut once: Body = &mut once;
        let data = (&raw mut once).cast();
        // SAFETY: the body is called only during this call, and on this thread.
        let status =
            unsafe { check(tl_scope_run(current(), self.0.raw(), call_body, data, null_mut(), 0)) };
        let result =
            outcome.map(|outcome| outcome.unwrap_or_else(|payload| resume_unwind(payload)));
        status.and_then(|()| result.unwrap_or_else(|| Err(never_ran())))
    }
}

unsafe extern "C" fn call_enter(data: Data, pool: Ctx, value: Out) -> Status {
    // SAFETY: the library lends all of these for the length of the call.
    unsafe { answer(pool, value, 1, || Ok(vec![(*data.cast::<Closures>()).0()?])) }
}

unsafe extern "C" fn call_exit(
    data: Data,
    pool: Ctx,
    value: *mut tl_tensor,
    status: *const tl_status,
) -> Status {
    // SAFETY: the library lends all of these for the length of the call.
    unsafe {
        let (value, error) =
            (Tensor::retain(value), (!status.is_null()).then(|| Error::copy_of(status)));
        let exit = &(*data.cast::<Closures>()).1;
        answer(pool, null_mut(), 0, || exit(value.as_ref(), error.as_ref()).map(|()| vec![]))
    }
}

unsafe extern "C" fn call_body(
    data: Data,
    pool: Ctx,
    value: *mut tl_tensor,
    _: Out,
    _: usize,
) -> Status {
    // SAFETY: `Scope::run` lends the body, and the library the rest.
    unsafe {
        let (body, value) = (&mut *data.cast::<Body>(), Tensor::retain(value));
        answer(pool, null_mut(), 0, || body(value.as_ref()).map(|()| vec![]))
    }
}
