//! The types of elements.

/// The type of a tensor's elements. The 16-bit floats have no Rust type: cast them to read them.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum DType {
    Bool = 1,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float16,
    BFloat16,
    Float32,
    Float64,
}

mod sealed {
    pub trait Stored: Copy {
        /// A type of the same size, for which any bits are valid.
        type Bits: Copy + Default;
        fn from_stored(bits: Self::Bits) -> Self;
    }
}
pub(crate) use sealed::Stored;

/// A Rust type that a tensor can hold.
pub trait Element: Stored {
    /// The dtype of such a tensor.
    const DTYPE: DType;
}

impl Element for bool {
    const DTYPE: DType = DType::Bool;
}

impl Stored for bool {
    type Bits = u8;
    fn from_stored(bits: u8) -> bool {
        bits != 0
    }
}

macro_rules! numbers {
    ($($rust:ty: $dtype:ident),*) => { $(
        impl Element for $rust {
            const DTYPE: DType = DType::$dtype;
        }
        impl Stored for $rust {
            type Bits = Self;
            fn from_stored(bits: Self) -> Self {
                bits
            }
        }
    )* };
}
numbers!(i8: Int8, i16: Int16, i32: Int32, i64: Int64, u8: UInt8, u16: UInt16, u32: UInt32,
         u64: UInt64, f32: Float32, f64: Float64);
