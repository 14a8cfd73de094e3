//! A function for each op, generated from the installed library's `api.json`.
//!
//! Ops take one dtype: only the operators promote. `None` leaves an optional argument out, which
//! for `axes` means all of them.
#![allow(unused_imports, unused_parens, clippy::too_many_arguments, clippy::double_parens)]

use std::ffi::c_char;
use std::ptr::{null, null_mut};

use crate::context::current;
use crate::error::{as_ptr_or_null, c_string, check};
use crate::sys::*;
use crate::tensor::{pointers, rank};
use crate::{DType, Op, Result, Tensor, Variable};

include!(concat!(env!("OUT_DIR"), "/ops.rs"));
