//! What the tests share.

use std::fmt::Debug;

use tapeline::{Code, Result, Tensor};

pub fn f64s(values: &[f64]) -> Tensor {
    Tensor::vector(values).unwrap()
}

pub fn number(value: f64) -> Tensor {
    Tensor::scalar(value).unwrap()
}

#[track_caller]
pub fn assert_holds(tensor: &Tensor, expected: &[f64]) {
    assert_eq!(tensor.to_vec::<f64>().unwrap(), expected);
}

#[track_caller]
pub fn assert_fails(result: Result<impl Debug>, code: Code, part: &str) {
    let error = result.unwrap_err();
    assert!(error.code() == code && error.message().contains(part), "{error:?}");
}
