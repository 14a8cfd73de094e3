//! The context that this thread's ops go to, and the state of the process.

use std::cell::Cell;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

use crate::error::{c_string, check, string};
use crate::handle::Handle;
use crate::sys::*;
use crate::Result;

thread_local! {
    static CURRENT: Cell<Ctx> = const { Cell::new(null_mut()) };
}

/// A context that is live, and not on top of a pool. If the shared one cannot be made it is null,
/// which every call refuses.
#[inline]
pub(crate) fn current() -> Ctx {
    let ctx = CURRENT.get();
    if ctx.is_null() {
        use_shared_eager()
    } else {
        ctx
    }
}

#[cold]
fn use_shared_eager() -> Ctx {
    static SHARED: OnceLock<Result<Eager>> = OnceLock::new();
    if let Ok(eager) = SHARED.get_or_init(|| Eager::new(0, 0)) {
        CURRENT.set(eager.0.raw());
    }
    CURRENT.get()
}

/// # Safety
/// `ctx` outlives the call, is not on top of a pool, and may be used by this thread.
pub(crate) unsafe fn run_in<R>(ctx: Ctx, function: impl FnOnce() -> R) -> R {
    struct Restore(Ctx);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    let _restore = Restore(CURRENT.replace(ctx));
    function()
}

impl Handle<tl_context> {
    pub fn run<R>(&self, function: impl FnOnce() -> R) -> R {
        // SAFETY: the crate makes no pools, and lets only eager contexts reach other threads.
        unsafe { run_in(self.raw(), function) }
    }
}

/// A context that computes each op at once, within limits of its own.
pub struct Eager(Handle<tl_context>);

// SAFETY: the ABI lets threads share an eager context.
unsafe impl Send for Eager {}
// SAFETY: likewise.
unsafe impl Sync for Eager {}

impl Eager {
    /// 0 means every core, and no limit on the bytes that its tensors and calls hold.
    pub fn new(threads: i32, memory_limit: i64) -> Result<Eager> {
        let options =
            tl_eager_options { struct_size: size_of::<tl_eager_options>(), threads, memory_limit };
        // SAFETY: the options are only read.
        unsafe { Handle::new(|out| tl_eager_new(&options, out)).map(Eager) }
    }

    /// Sends the ops of `function` to this context.
    pub fn run<R>(&self, function: impl FnOnce() -> R) -> R {
        self.0.run(function)
    }
}

/// No tape records the ops of `function`.
pub fn no_grad<R>(function: impl FnOnce() -> Result<R>) -> Result<R> {
    // SAFETY: the new context keeps its parent alive.
    unsafe { Handle::new(|out| tl_no_grad_new(current(), out)) }?.run(function)
}

/// The names of the tracing backends.
pub fn backends() -> Vec<String> {
    // SAFETY: the names are static.
    (0..).map_while(|index| unsafe { string(tl_backend_name(index)) }).collect()
}

/// Chooses the backend of the traces that name none.
pub fn set_default_backend(name: &str) -> Result<()> {
    // SAFETY: the name is copied.
    unsafe { check(tl_set_default_backend(c_string(name)?.as_ptr())) }
}

/// The bytes held by live tensors and running calls.
pub fn live_bytes() -> i64 {
    // SAFETY: it takes no arguments.
    unsafe { tl_live_bytes() }
}

/// Loads a plugin's ops and backend, and gives the backend's name if it has one.
///
/// # Safety
/// The plugin's code runs in this process, and must keep to the rules of the C ABI.
pub unsafe fn load_plugin(path: impl AsRef<Path>) -> Result<Option<String>> {
    let (path, mut backend) = (c_string(path.as_ref().as_os_str().as_bytes())?, null());
    // SAFETY: the caller trusts the plugin, and the name is static.
    unsafe { check(tl_plugin_load(path.as_ptr(), &mut backend)).map(|()| string(backend)) }
}
