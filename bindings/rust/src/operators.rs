//! Operators on tensors and numbers. They give a `Result`, and take one on either side of a
//! tensor. Unlike the functions in [`ops`], they promote their operands' dtypes.

use std::borrow::Borrow;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::error::check;
use crate::sys::*;
use crate::{ops, DType, Result, Tensor, Variable};

/// What can stand to the right of a tensor in a formula.
pub trait Operand {
    /// The operand as a tensor. A number takes its dtype from `other`, which it meets.
    fn beside(self, other: &Tensor) -> Result<impl Borrow<Tensor>>;
}

macro_rules! operands {
    ($($rust:ty => |$value:ident, $other:pat_param| $tensor:expr;)*) => { $(
        impl Operand for $rust {
            #[inline]
            fn beside(self, $other: &Tensor) -> Result<impl Borrow<Tensor>> {
                let $value = self;
                $tensor
            }
        }
    )* };
}
operands! {
    Tensor => |tensor, _| Ok(tensor);
    &Tensor => |tensor, _| Ok(tensor);
    &Variable => |variable, _| Ok(&**variable);
    Result<Tensor> => |result, _| result;
    f64 => |number, other| ops::scalar(number, dtype_beside(DType::Float64, other)?);
    i64 => |number, other| ops::int_scalar(number, dtype_beside(DType::Int64, other)?);
}

fn dtype_beside(mut dtype: DType, other: &Tensor) -> Result<DType> {
    // SAFETY: the library writes a dtype.
    unsafe { check(tl_dtype_for_scalar(dtype, other.dtype(), &mut dtype)) }.map(|()| dtype)
}

type BinaryOp = fn(&Tensor, &Tensor) -> Result<Tensor>;

#[inline(always)]
fn apply(op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    if a.dtype() == b.dtype() {
        op(a, b)
    } else {
        apply_promoted(op, a, b)
    }
}

fn apply_promoted(op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let mut dtype = a.dtype();
    // SAFETY: the library writes a dtype.
    unsafe { check(tl_dtype_promote(dtype, b.dtype(), &mut dtype)) }?;
    let cast = |x: &Tensor| if x.dtype() == dtype { Ok(x.clone()) } else { ops::cast(x, dtype) };
    op(&cast(a)?, &cast(b)?)
}

// The orphan rule allows a foreign type on the left only with one of ours on the right.
macro_rules! operators {
    (@all $($tensor:ty),*) => { $(
        operators!(@one $tensor, Add add);
        operators!(@one $tensor, Sub sub);
        operators!(@one $tensor, Mul mul);
        operators!(@one $tensor, Div div);

        impl Neg for $tensor {
            type Output = Result<Tensor>;
            fn neg(self) -> Result<Tensor> {
                ops::neg(self.as_ref())
            }
        }
    )* };
    (@one $tensor:ty, $operator:ident $op:ident) => {
        impl<B: Operand> $operator<B> for $tensor {
            type Output = Result<Tensor>;
            #[inline]
            fn $op(self, other: B) -> Result<Tensor> {
                apply(ops::$op, self.as_ref(), other.beside(self.as_ref())?.borrow())
            }
        }
        operators!(@left f64, $tensor, $operator $op);
        operators!(@left Result<Tensor>, $tensor, $operator $op);
    };
    (@left $left:ty, $tensor:ty, $operator:ident $op:ident) => {
        impl $operator<$tensor> for $left {
            type Output = Result<Tensor>;
            fn $op(self, other: $tensor) -> Result<Tensor> {
                apply(ops::$op, self.beside(other.as_ref())?.borrow(), other.as_ref())
            }
        }
    };
}
operators!(@all Tensor, &Tensor, &Variable);
