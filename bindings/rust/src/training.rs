//! Optimisers and random generators. Their state is in variables, so a `Jit` may capture them.

use crate::context::current;
use crate::error::check;
use crate::handle::Handle;
use crate::sys::*;
use crate::tensor::pointers;
use crate::{ops, DType, Result, Tensor, Variable};

/// Updates variables from their gradients. It can move to another thread, but not be shared:
///
/// ```compile_fail,E0277
/// fn share(_: impl Sync) {}
/// share(tapeline::Optimizer::adam(&[], 0.001).unwrap());
/// ```
pub struct Optimizer(Handle<tl_optimizer>);

// SAFETY: it holds variables and no context, and the ABI lets any one thread use it.
unsafe impl Send for Optimizer {}

fn raw_variables(parameters: &[Variable]) -> Vec<*mut tl_variable> {
    parameters.iter().map(Variable::raw_variable).collect()
}

impl Optimizer {
    /// Gradient descent.
    pub fn sgd(parameters: &[Variable], rate: f64, momentum: f64) -> Result<Optimizer> {
        let raw = raw_variables(parameters);
        let (raw, count) = (raw.as_ptr(), raw.len());
        // SAFETY: the optimiser retains the variables.
        unsafe {
            Handle::new(|out| tl_sgd_new(current(), raw, count, rate, momentum, false, 0.0, out))
        }
        .map(Optimizer)
    }

    /// Adam, with the usual settings.
    pub fn adam(parameters: &[Variable], rate: f64) -> Result<Optimizer> {
        Optimizer::adamw(parameters, rate, (0.9, 0.999), 1e-8, 0.0)
    }

    /// Adam, which also takes `rate * decay * p` from each parameter `p`.
    pub fn adamw(
        parameters: &[Variable],
        rate: f64,
        (beta1, beta2): (f64, f64),
        epsilon: f64,
        decay: f64,
    ) -> Result<Optimizer> {
        let raw = raw_variables(parameters);
        let (raw, count) = (raw.as_ptr(), raw.len());
        // SAFETY: the optimiser retains the variables.
        unsafe {
            Handle::new(|out| {
                tl_adamw_new(current(), raw, count, rate, beta1, beta2, epsilon, decay, out)
            })
        }
        .map(Optimizer)
    }

    /// Takes one step, given a gradient for each parameter.
    pub fn step(&self, gradients: &[impl AsRef<Tensor>]) -> Result<()> {
        let raw = pointers(gradients);
        // SAFETY: the array has the length that is given.
        unsafe { check(tl_optimizer_step(current(), self.0.raw(), raw.as_ptr(), raw.len())) }
    }

    /// Assign to it to follow a schedule.
    pub fn learning_rate(&self) -> Variable {
        // SAFETY: the optimiser keeps the variable alive.
        unsafe { Variable::retain(tl_optimizer_learning_rate(self.0.raw())) }
    }
}

/// One seed gives one sequence, eagerly or compiled.
#[derive(Clone, Debug)]
pub struct Generator {
    /// Read it to save the generator, and assign to it to restore it.
    pub state: Variable,
}

impl Generator {
    /// Starts the sequence of `seed`.
    pub fn new(seed: u64) -> Result<Generator> {
        // SAFETY: the generator keeps its state alive until we have retained it.
        unsafe {
            let generator = Handle::new(|out| tl_generator_new(current(), seed, out))?;
            Ok(Generator { state: Variable::retain(tl_generator_state(generator.raw())) })
        }
    }

    /// The next key, for any of the random ops.
    pub fn key(&self) -> Result<Tensor> {
        ops::next_random_key(&self.state)
    }

    /// Draws from 0 up to 1.
    pub fn uniform(&self, dims: &[i64], dtype: DType) -> Result<Tensor> {
        ops::random_uniform(&self.key()?, dims, dtype)
    }

    /// Draws from the standard normal distribution.
    pub fn normal(&self, dims: &[i64], dtype: DType) -> Result<Tensor> {
        ops::random_normal(&self.key()?, dims, dtype)
    }
}
