//! Forward mode and batching, and the derivatives that are built on them.

use crate::callback::answer;
use crate::context::current;
use crate::error::check;
use crate::handle::Handle;
use crate::sys::*;
use crate::tensor::{pointers, receive, receive_all};
use crate::{ops, Code, Error, Outputs, Result, Tape, Tensor};

fn require_one_each(given: usize, count: usize, what: &str) -> Result<()> {
    let message = || format!("there must be one {what} for each tensor");
    (given == count).then_some(()).ok_or_else(|| Error::new(Code::InvalidArgument, message()))
}

fn fresh_each(tensors: &[impl AsRef<Tensor>]) -> Result<Vec<Tensor>> {
    tensors.iter().map(|tensor| tensor.as_ref().fresh()).collect()
}

/// The outputs of `function(primals)`, and their derivatives in the direction of `tangents`.
pub fn jvp<R: Outputs>(
    function: impl FnOnce(&[Tensor]) -> Result<R>,
    primals: &[impl AsRef<Tensor>],
    tangents: &[impl AsRef<Tensor>],
) -> Result<(R, R)> {
    require_one_each(tangents.len(), primals.len(), "tangent")?;
    let inputs = fresh_each(primals)?;
    // SAFETY: the context and the tensors are live.
    unsafe {
        let ctx = Handle::new(|out| tl_jvp_new(current(), out))?;
        for (input, tangent) in inputs.iter().zip(tangents) {
            check(tl_jvp_watch(ctx.raw(), input.raw(), tangent.as_ref().raw()))?;
        }
        let outputs = ctx.run(|| function(&inputs))?.into_tensors();
        let tangent = |y: &Tensor| Tensor::receive(|out| tl_jvp_tangent(ctx.raw(), y.raw(), out));
        let tangents = outputs.iter().map(tangent).collect::<Result<_>>()?;
        Ok((R::from_tensors(outputs), R::from_tensors(tangents)))
    }
}

/// Applies `function` to the slices of each stack along its axis, all at once, and stacks the
/// results along `out_axis`. Whatever the closure captures is the same for every slice.
pub fn vmap<R: Outputs>(
    function: impl FnOnce(&[Tensor]) -> Result<R>,
    stacks: &[(&Tensor, i64)],
    out_axis: i64,
) -> Result<R> {
    let size = stacks.first().and_then(|&(stack, axis)| {
        let dims = stack.dims()?;
        dims.get(usize::try_from(if axis < 0 { axis + dims.len() as i64 } else { axis }).ok()?)
    });
    let no_axis = || Error::new(Code::InvalidArgument, "there is no such axis to map over");
    let size = *size.ok_or_else(no_axis)?;
    // SAFETY: the context and the tensors are live.
    unsafe {
        let ctx = Handle::new(|out| tl_vmap_new(current(), size, out))?;
        let batch = |&(stack, axis): &(&Tensor, i64)| {
            Tensor::receive(|out| tl_vmap_batch(ctx.raw(), stack.raw(), axis, out))
        };
        let unbatch = |item: &Tensor| {
            Tensor::receive(|out| tl_vmap_unbatch(ctx.raw(), item.raw(), out_axis, out))
        };
        let items: Vec<_> = stacks.iter().map(batch).collect::<Result<_>>()?;
        let results = ctx.run(|| function(&items))?.into_tensors();
        results.iter().map(unbatch).collect::<Result<_>>().map(R::from_tensors)
    }
}

/// For each input, a tensor with the shape of the function's output and then that of the input.
pub fn jacobian(
    function: impl FnOnce(&[Tensor]) -> Result<Tensor>,
    inputs: &[impl AsRef<Tensor>],
) -> Result<Vec<Tensor>> {
    let (tape, inputs) = (Tape::with_options(false, false)?, fresh_each(inputs)?);
    inputs.iter().try_for_each(|input| tape.watch(input))?;
    let (target, x) = (tape.run(|| function(&inputs)?.value())?, pointers(&inputs));
    // SAFETY: the arrays have the lengths that are given.
    let jacobians = unsafe {
        receive(x.len(), |out| tl_tape_jacobian(tape.raw(), target.raw(), x.as_ptr(), x.len(), out))
    }?;
    let zeros = |input: &Tensor| {
        let dims = [target.dims(), input.dims()].map(Option::unwrap_or_default).concat();
        ops::zeros(&dims, input.dtype())
    };
    jacobians
        .into_iter()
        .zip(&inputs)
        .map(|(j, input)| j.map_or_else(|| zeros(input), Ok))
        .collect()
}

/// Of the sum of the function's output. With n inputs, block `i * n + j` is for inputs i and j. A
/// panic in the closure becomes an error.
pub fn hessian<F: Fn(&[Tensor]) -> Result<Tensor>>(
    mut function: F,
    inputs: &[impl AsRef<Tensor>],
) -> Result<Vec<Tensor>> {
    let (x, data) = (pointers(inputs), (&raw mut function).cast());
    // SAFETY: the closure is called only during this call, and on this thread.
    unsafe {
        receive_all(x.len() * x.len(), |out| {
            tl_hessian(current(), call_checked::<F>, data, x.as_ptr(), x.len(), out)
        })
    }
}

/// That Hessian times `vectors`, without forming it.
pub fn hessian_vector_product<F: Fn(&[Tensor]) -> Result<Tensor>>(
    mut function: F,
    inputs: &[impl AsRef<Tensor>],
    vectors: &[impl AsRef<Tensor>],
) -> Result<Vec<Tensor>> {
    require_one_each(vectors.len(), inputs.len(), "vector")?;
    let (x, v, data) = (pointers(inputs), pointers(vectors), (&raw mut function).cast());
    // SAFETY: as above, and the two arrays have one length.
    unsafe {
        receive_all(x.len(), |out| {
            let call = call_checked::<F>;
            tl_hessian_vector_product(current(), call, data, x.as_ptr(), v.as_ptr(), x.len(), out)
        })
    }
}

unsafe extern "C" fn call_checked<F: Fn(&[Tensor]) -> Result<Tensor>>(
    function: Data,
    pool: Ctx,
    inputs: In,
    count: usize,
    output: Out,
) -> Status {
    // SAFETY: the library lends all of these for the length of the call.
    unsafe {
        let inputs = Tensor::retain_each(inputs, count);
        answer(pool, output, 1, || Ok(vec![Some((*function.cast::<F>())(&inputs)?)]))
    }
}
