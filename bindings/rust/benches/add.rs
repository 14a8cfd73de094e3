//! What the binding adds to an eager op: an addition of four floats, beside the bare C calls.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::{null, null_mut};
use std::time::Instant;

use tapeline::{ops, Result, Tensor};

type Handle = *mut c_void;

extern "C" {
    fn tl_eager_new(options: *const c_void, out: *mut Handle) -> Handle;
    fn tl_iota(ctx: Handle, count: i64, dtype: i32, out: *mut Handle) -> Handle;
    fn tl_add(ctx: Handle, a: Handle, b: Handle, out: *mut Handle) -> Handle;
    fn tl_tensor_release(tensor: Handle);
}

fn nanoseconds(mut call: impl FnMut()) -> f64 {
    const CALLS: u32 = 100_000;
    let start = Instant::now();
    (0..CALLS).for_each(|_| call());
    start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
}

fn main() -> Result<()> {
    let x = Tensor::vector(&[0f32, 1.0, 2.0, 3.0])?;
    let (mut ctx, mut raw, mut sum) = (null_mut(), null_mut(), null_mut());
    // SAFETY: these follow the C headers.
    unsafe {
        assert!(tl_eager_new(null(), &mut ctx).is_null());
        assert!(tl_iota(ctx, 4, x.dtype() as i32, &mut raw).is_null());
    }
    let mut best = [f64::MAX; 3];
    for _ in 0..50 {
        let times = [
            // SAFETY: likewise.
            nanoseconds(|| unsafe {
                assert!(tl_add(ctx, black_box(raw), raw, &mut sum).is_null());
                tl_tensor_release(sum);
            }),
            nanoseconds(|| drop(ops::add(black_box(&x), &x).unwrap())),
            nanoseconds(|| drop((black_box(&x) + &x).unwrap())),
        ];
        best = std::array::from_fn(|i| best[i].min(times[i]));
    }
    for (name, time) in ["tl_add", "ops::add", "operator +"].iter().zip(best) {
        println!("{name:12}{time:6.1} ns{:6.2}x", time / best[0]);
    }
    Ok(())
}
