//! Gradients.

use std::ptr::{null, null_mut};

use crate::callback::{answer, user_data};
use crate::context::current;
use crate::error::check;
use crate::handle::Handle;
use crate::sys::*;
use crate::tensor::{pointers, receive, receive_all};
use crate::{ops, Result, Tensor};

/// Wraps the context that is current when it is made, and records what is run in it.
///
/// That context may be a tracer which this thread is still using, so a tape stays on its thread:
///
/// ```compile_fail,E0277
/// let tape = tapeline::Tape::new().unwrap();
/// std::thread::spawn(move || drop(tape));
/// ```
pub struct Tape(Handle<tl_context>);

impl Tape {
    /// A tape that watches every variable, and gives one gradient.
    pub fn new() -> Result<Tape> {
        Tape::with_options(false, true)
    }

    /// A `persistent` tape gives any number of gradients.
    pub fn with_options(persistent: bool, watch_variables: bool) -> Result<Tape> {
        let struct_size = size_of::<tl_tape_options>();
        let options =
            tl_tape_options { struct_size, persistent, watch_variables, registry: null_mut() };
        // SAFETY: the tape keeps its parent alive.
        unsafe { Handle::new(|out| tl_tape_new(current(), &options, out)).map(Tape) }
    }

    /// Records what depends on `tensor` from now on.
    pub fn watch(&self, tensor: &Tensor) -> Result<()> {
        // SAFETY: both are live.
        unsafe { check(tl_tape_watch(self.0.raw(), tensor.raw())) }
    }

    /// Sends the ops of `function` to this tape.
    pub fn run<R>(&self, function: impl FnOnce() -> R) -> R {
        self.0.run(function)
    }

    /// The gradient of the sum of `target` for each source; `None` if it does not depend on one.
    pub fn gradient(
        &self,
        target: &Tensor,
        sources: &[impl AsRef<Tensor>],
    ) -> Result<Vec<Option<Tensor>>> {
        let (tape, sources, count) = (self.0.raw(), pointers(sources), sources.len());
        // SAFETY: the arrays have the lengths that are given.
        unsafe {
            receive(count, |out| {
                tl_tape_gradient(tape, &target.raw(), null(), 1, sources.as_ptr(), count, out)
            })
        }
    }

    pub(crate) fn raw(&self) -> Ctx {
        self.0.raw()
    }
}

/// The value of `function`, and the gradient of its sum for each source; zeros if there is none.
pub fn value_and_grad(
    function: impl FnOnce() -> Result<Tensor>,
    sources: &[impl AsRef<Tensor>],
) -> Result<(Tensor, Vec<Tensor>)> {
    let tape = Tape::with_options(false, false)?;
    sources.iter().try_for_each(|source| tape.watch(source.as_ref()))?;
    let value = tape.run(|| function()?.value())?;
    let grads = tape.gradient(&value, sources)?.into_iter().zip(sources);
    let grads =
        grads.map(|(grad, source)| grad.map_or_else(|| ops::zeros_like(source.as_ref()), Ok));
    Ok((value, grads.collect::<Result<_>>()?))
}

/// The gradient of a function of one tensor.
pub fn grad(function: impl FnOnce(&Tensor) -> Result<Tensor>, at: &Tensor) -> Result<Tensor> {
    let x = ops::identity(at)?;
    Ok(value_and_grad(|| function(&x), &[&x])?.1.swap_remove(0))
}

/// Gives `values`, whose gradient for `inputs` is `rule(inputs, outputs, output_grads)`. A trace
/// keeps `rule`. If it panics, the gradient is an error.
pub fn custom_gradient<Rule>(
    inputs: &[impl AsRef<Tensor>],
    values: &[impl AsRef<Tensor>],
    rule: Rule,
) -> Result<Vec<Tensor>>
where
    Rule: Fn(&[Tensor], &[Tensor], &[Tensor]) -> Result<Vec<Option<Tensor>>>,
    Rule: Send + Sync + 'static,
{
    let (inputs, values) = (pointers(inputs), pointers(values));
    let (data, destructor) = user_data(rule);
    // SAFETY: the arrays have the lengths that are given, and `data` is what `call_rule` expects.
    unsafe {
        receive_all(values.len(), |out| {
            let (x, n, y, m) = (inputs.as_ptr(), inputs.len(), values.as_ptr(), values.len());
            tl_custom_gradient(current(), x, n, y, m, call_rule::<Rule>, data, destructor, out)
        })
    }
}

unsafe extern "C" fn call_rule<Rule>(
    rule: Data,
    pool: Ctx,
    forward: *const tl_op,
    outputs: In,
    grads: In,
    num_outputs: usize,
    input_grads: Out,
) -> Status
where
    Rule: Fn(&[Tensor], &[Tensor], &[Tensor]) -> Result<Vec<Option<Tensor>>>,
{
    // SAFETY: the library lends all of these for the length of the call.
    unsafe {
        let count = tl_op_num_inputs(forward);
        let each = |array| Tensor::retain_each(array, num_outputs);
        let inputs: Vec<_> =
            (0..count).filter_map(|i| Tensor::retain(tl_op_input(forward, i))).collect();
        answer(pool, input_grads, count, || {
            (*rule.cast::<Rule>())(&inputs, &each(outputs), &each(grads))
        })
    }
}
