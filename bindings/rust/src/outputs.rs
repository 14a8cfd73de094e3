//! What a traced closure may return.

use crate::{Result, Tensor};

/// Nothing, a tensor, or a pair, an array or a vector of tensors.
pub trait Outputs: Sized {
    /// Lists the tensors.
    fn into_tensors(self) -> Vec<Tensor>;
    /// The reverse. It is given as many as `into_tensors` gave.
    fn from_tensors(tensors: Vec<Tensor>) -> Self;
}

impl Outputs for Vec<Tensor> {
    fn into_tensors(self) -> Vec<Tensor> {
        self
    }
    fn from_tensors(tensors: Vec<Tensor>) -> Self {
        tensors
    }
}

impl<const N: usize> Outputs for [Tensor; N] {
    fn into_tensors(self) -> Vec<Tensor> {
        self.into()
    }
    fn from_tensors(tensors: Vec<Tensor>) -> Self {
        tensors.try_into().expect("there is one tensor for each item")
    }
}

impl Outputs for () {
    fn into_tensors(self) -> Vec<Tensor> {
        Vec::new()
    }
    fn from_tensors(_: Vec<Tensor>) {}
}

impl Outputs for Tensor {
    fn into_tensors(self) -> Vec<Tensor> {
        vec![self]
    }
    fn from_tensors(mut tensors: Vec<Tensor>) -> Self {
        tensors.swap_remove(0)
    }
}

impl Outputs for (Tensor, Tensor) {
    fn into_tensors(self) -> Vec<Tensor> {
        vec![self.0, self.1]
    }
    fn from_tensors(tensors: Vec<Tensor>) -> Self {
        <[Tensor; 2]>::from_tensors(tensors).into()
    }
}

/// Lists the tensors, and reads any that stands for a variable.
pub(crate) fn values(outputs: impl Outputs) -> Result<Vec<Tensor>> {
    outputs.into_tensors().iter().map(Tensor::value).collect()
}
