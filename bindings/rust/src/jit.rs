//! Closures that are recorded on their first call for each key, and are compiled code after that.

use std::marker::PhantomData;
use std::ptr::{null, null_mut};

use crate::context::{current, run_in};
use crate::error::{as_ptr_or_null, c_string, check};
use crate::handle::Handle;
use crate::outputs::values;
use crate::sys::*;
use crate::tensor::{pointers, receive_all};
use crate::{Outputs, Result, Tensor, Variable};

/// What tells one trace of a [`Jit`] from another.
pub struct Key {
    call: Handle<tl_trace_call>,
    /// The call borrows these. Fields are dropped in order, so they outlive it.
    inputs: Vec<Tensor>,
}

/// What a [`Jit`] can take. The key has a tensor's dtype and shape, and any other value itself.
/// Implement it for a struct by passing on each field.
pub trait Argument: Sized {
    /// Adds the argument to the key, and gives what the closure is to get in its place.
    fn add_to(self, key: &mut Key) -> Result<Self>;
}

impl Argument for Tensor {
    fn add_to(self, key: &mut Key) -> Result<Tensor> {
        // With a new handle, the tensor stays a constant where the closure has captured it too.
        let input = self.fresh()?;
        key.inputs.push(input.clone());
        // SAFETY: the key keeps the tensor alive.
        unsafe { check(tl_trace_call_add_tensor(key.call.raw(), input.raw())) }.map(|()| input)
    }
}

impl Argument for Variable {
    fn add_to(self, key: &mut Key) -> Result<Variable> {
        Tensor::clone(&self).add_to(key).map(|_| self)
    }
}

macro_rules! constants {
    ($($($rust:ty),* => |$call:ident, $value:ident| $add:expr;)*) => { $($(
        impl Argument for $rust {
            fn add_to(self, key: &mut Key) -> Result<Self> {
                let ($call, $value) = (key.call.raw(), &self);
                // SAFETY: the value is copied.
                unsafe { check($add) }.map(|()| self)
            }
        }
    )*)* };
}
constants! {
    bool, i32, u32 => |call, value| tl_trace_call_add_int(call, (*value).into());
    i64 => |call, value| tl_trace_call_add_int(call, *value);
    u64, usize => |call, value| tl_trace_call_add_int(call, *value as i64);
    f32 => |call, value| tl_trace_call_add_float(call, (*value).into());
    f64 => |call, value| tl_trace_call_add_float(call, *value);
    String, &str => |call, text| tl_trace_call_add_string(call, text.as_ptr().cast(), text.len());
}

impl Key {
    fn add_group(&mut self, count: usize) -> Result<()> {
        // SAFETY: the call is live.
        unsafe { check(tl_trace_call_add_group(self.call.raw(), 0, count)) }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn add_to(self, key: &mut Key) -> Result<Self> {
        key.add_group(self.len())?;
        self.into_iter().map(|item| item.add_to(key)).collect()
    }
}

impl<T: Argument> Argument for Option<T> {
    fn add_to(self, key: &mut Key) -> Result<Self> {
        key.add_group(self.is_some().into())?;
        self.map(|item| item.add_to(key)).transpose()
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => { $(
        impl<$($item: Argument),*> Argument for ($($item,)*) {
            fn add_to(self, _key: &mut Key) -> Result<Self> {
                Ok(($(self.$index.add_to(_key)?,)*))
            }
        }
    )* };
}
tuples!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

/// The settings of a [`Jit`].
#[derive(Clone, Copy, Debug, Default)]
pub struct JitOptions<'a> {
    /// `None` means the default at each call.
    pub backend: Option<&'a str>,
    /// What cannot be traced is an error, and is not run eagerly.
    pub fullgraph: bool,
}

/// A closure as compiled code. It is `Send` and `Sync` if the closure is.
///
/// Variables that the closure captures are read on each call. Anything else that it reads, through
/// a `Cell` for example, is as it was when the key was recorded.
///
/// ```compile_fail,E0277
/// let shared = std::rc::Rc::new(2.0);
/// let scale = tapeline::Jit::new(move |x: tapeline::Tensor| x * *shared).unwrap();
/// std::thread::spawn(move || drop(scale));
/// ```
pub struct Jit<A, F> {
    cache: Cache,
    body: F,
    arguments: PhantomData<fn(A)>,
}

struct Cache(Handle<tl_trace_cache>);

// SAFETY: the ABI lets threads share a trace cache.
unsafe impl Send for Cache {}
// SAFETY: likewise.
unsafe impl Sync for Cache {}

impl<A: Argument, R: Outputs, F: Fn(A) -> Result<R>> Jit<A, F> {
    /// With the default options.
    pub fn new(body: F) -> Result<Self> {
        Self::with_options(JitOptions::default(), body)
    }

    /// Nothing is traced until the first call.
    pub fn with_options(options: JitOptions, body: F) -> Result<Self> {
        let backend = options.backend.map(c_string).transpose()?;
        let options = tl_trace_cache_options {
            struct_size: size_of::<tl_trace_cache_options>(),
            name: null(),
            parameter_names: null(),
            num_parameter_names: 0,
            backend: as_ptr_or_null(&backend),
            fullgraph: options.fullgraph,
            max_traces: 0,
            max_paths: 0,
        };
        // SAFETY: the options are copied.
        let cache = Cache(unsafe { Handle::new(|out| tl_trace_cache_new(&options, out)) }?);
        Ok(Jit { cache, body, arguments: PhantomData })
    }

    /// Gives what the closure would. It is never called from C, so a panic unwinds as usual.
    pub fn call(&self, arguments: A) -> Result<R> {
        let run = |arguments| values((self.body)(arguments)?);
        let cache = self.cache.0.raw();
        // SAFETY: the cache, the context and the inputs outlive the call, which owns the recorder.
        // A trace's user data is the number of its outputs.
        unsafe {
            if tl_trace_cache_skips_call(cache) {
                return run(arguments).map(R::from_tensors);
            }
            let mut key = Key { call: Handle::new(|out| tl_trace_call_new(out))?, inputs: vec![] };
            let (arguments, call) = (arguments.add_to(&mut key)?, key.call.raw());
            check(tl_trace_call_begin(call, cache, current()))?;
            let (mut data, mut ran, mut recorder) = (null_mut(), false, null_mut());
            while tl_trace_call_next(call, &mut data) {
                let count = data as usize;
                let outputs =
                    receive_all(count, |out| tl_trace_call_run(call, out, count, &mut ran))?;
                if ran {
                    return Ok(R::from_tensors(outputs));
                }
            }
            check(tl_trace_call_record(call, &mut recorder))?;
            if recorder.is_null() {
                return run(arguments).map(R::from_tensors);
            }
            let outputs = run_in(recorder, || run(arguments))?;
            let (raw, count) = (pointers(&outputs), outputs.len());
            check(tl_trace_call_finish(call, raw.as_ptr(), count, null(), count as Data, None))?;
            Ok(R::from_tensors(outputs))
        }
    }

    /// The number of traces made so far.
    pub fn trace_count(&self) -> i64 {
        // SAFETY: the cache is live.
        unsafe { tl_trace_cache_trace_count(self.cache.0.raw()) }
    }

    /// Why each recent trace was needed, what could not be traced, and what to do about it.
    pub fn explain(&self) -> Result<String> {
        // SAFETY: the cache is live.
        unsafe { Handle::new(|out| tl_trace_cache_explain(self.cache.0.raw(), out)) }
            .map(Handle::into_string)
    }
}
