//! Tensors, gradients and a compiler: a safe binding to Tapeline's C ABI.
//!
//! Ops go to the thread's current context. That starts as an eager context which all threads
//! share, and a tape, a trace or a scope replaces it while it runs a closure.
//!
//! ```
//! use tapeline::{grad, ops, Jit, Tensor};
//!
//! let slope = Jit::new(|x: Tensor| grad(|x| x * ops::sin(x), &x))?;
//! assert_eq!(slope.call(Tensor::scalar(0.0)?)?.item()?, 0.0);
//! # Ok::<(), tapeline::Error>(())
//! ```

mod callback;
mod context;
mod control;
mod dtype;
mod error;
mod function;
mod handle;
mod jit;
mod op;
mod operators;
pub mod ops;
mod outputs;
mod prepared;
mod scope;
mod sys;
mod tape;
mod tensor;
mod training;
mod transform;
mod variable;

pub use context::{backends, live_bytes, load_plugin, no_grad, set_default_backend, Eager};
pub use control::{checkpoint, cond, scan, while_loop};
pub use dtype::{DType, Element};
pub use error::{Code, Error, Result};
pub use function::{Function, Parameter};
pub use jit::{Argument, Jit, JitOptions, Key};
pub use op::{Attribute, Op};
pub use operators::Operand;
pub use outputs::Outputs;
pub use prepared::Prepared;
pub use scope::Scope;
pub use tape::{custom_gradient, grad, value_and_grad, Tape};
pub use tensor::Tensor;
pub use training::{Generator, Optimizer};
pub use transform::{hessian, hessian_vector_product, jacobian, jvp, vmap};
pub use variable::Variable;
