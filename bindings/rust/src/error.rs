//! Statuses as Rust errors, and text on its way across the ABI.

use std::ffi::{CStr, CString};
use std::fmt;

use crate::sys::*;

/// The canonical error codes, numbered as in gRPC.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Code {
    Cancelled = 1,
    Unknown,
    InvalidArgument,
    DeadlineExceeded,
    NotFound,
    AlreadyExists,
    PermissionDenied,
    ResourceExhausted,
    FailedPrecondition,
    Aborted,
    OutOfRange,
    Unimplemented,
    Internal,
    Unavailable,
    DataLoss,
    Unauthenticated,
}

/// Why a call failed.
#[derive(Clone, Debug)]
pub struct Error(Box<(Code, String)>);

/// What every call that can fail gives.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error for a closure to return.
    pub fn new(code: Code, message: impl Into<String>) -> Error {
        Error(Box::new((code, message.into())))
    }

    /// The kind of failure.
    pub fn code(&self) -> Code {
        self.0 .0
    }

    /// The op and the cause.
    pub fn message(&self) -> &str {
        &self.0 .1
    }

    /// # Safety
    /// `status` is a live status, and not null.
    #[cold]
    pub(crate) unsafe fn copy_of(status: *const tl_status) -> Error {
        // SAFETY: the status is live, and `Code` has a variant for each number in the range.
        unsafe {
            let code = match tl_status_code(status) {
                number @ 1..=16 => std::mem::transmute::<i32, Code>(number),
                _ => Code::Unknown,
            };
            Error::new(code, string(tl_status_message(status)).unwrap_or_default())
        }
    }

    pub(crate) fn to_status(&self) -> Status {
        let message = CString::new(self.message().replace('\0', "\\0")).unwrap_or_default();
        // SAFETY: the message is copied.
        unsafe { tl_status_new(self.code() as i32, message.as_ptr()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// # Safety
/// `status` is null, or a status that the caller owns and gives up.
#[inline]
pub(crate) unsafe fn check(status: Status) -> Result<()> {
    if status.is_null() {
        return Ok(());
    }
    // SAFETY: the status is ours to read and to release.
    unsafe {
        let error = Error::copy_of(status);
        tl_status_release(status);
        Err(error)
    }
}

pub(crate) fn c_string(text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|_| Error::new(Code::InvalidArgument, "a name has a zero byte"))
}

pub(crate) fn as_ptr_or_null(text: &Option<CString>) -> Str {
    text.as_deref().map_or(std::ptr::null(), CStr::as_ptr)
}

/// # Safety
/// `text` is null, or a live C string.
pub(crate) unsafe fn string(text: Str) -> Option<String> {
    // SAFETY: as the caller promises.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}
