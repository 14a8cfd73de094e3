//! Tensors, operators, the generated ops, errors and derivatives.

mod common;

use common::*;
use tapeline::*;

#[test]
fn operators_broadcast_and_promote() -> Result<()> {
    let x = Tensor::new(&[1.0, 2.0, 3.0, 4.0], &[2, 2])?;
    assert_holds(&(1.0 - ((&x * f64s(&[10.0, 100.0]))? / 2)?)?, &[-4.0, -99.0, -14.0, -199.0]);
    assert_holds(&(-&x + &x + (&x * &x)?)?, &[1.0, 4.0, 9.0, 16.0]);
    let small = Tensor::vector(&[1i8, 2])?;
    assert_eq!((&small + 1)?.to_vec::<i8>()?, [2, 3]);
    assert_eq!((&small * 0.5)?.to_vec::<f32>()?, [0.5, 1.0]);
    assert_eq!((&small + Tensor::scalar(200u8)?)?.dtype(), DType::Int16);
    Ok(())
}

#[test]
fn generated_ops_take_options_lists_and_several_outputs() -> Result<()> {
    let x = ops::reshape(&ops::arange(0.0, 6.0, 1.0, DType::Float64)?, &[2, -1])?;
    assert_holds(&ops::sum(&x, None, false)?, &[15.0]);
    assert_holds(&ops::sum(&x, Some(&[0]), false)?, &[3.0, 5.0, 7.0]);
    assert_eq!(ops::sum(&x, Some(&[]), false)?.dims(), x.dims());
    assert_eq!(ops::argmax(&x, Some(1), false)?.to_vec::<i64>()?, [2, 2]);
    assert_holds(&ops::top_k(&x, 1, -1)?.0, &[2.0, 5.0]);
    let parts = ops::split(&x, &[1, 2], 1)?;
    assert_holds(&ops::concat(&[&parts[1], &parts[0]], 1)?, &[1.0, 2.0, 0.0, 4.0, 5.0, 3.0]);
    let dims = Tensor::vector(&[3i64, 2])?;
    assert_eq!(ops::reshape_dynamic(&x, &dims)?.dims(), Some(&[3, 2][..]));
    assert_eq!(ops::less(&f64s(&[1.0, 3.0]), &number(2.0))?.to_vec::<bool>()?, [true, false]);
    Ok(())
}

#[test]
fn errors_have_a_code_and_a_cause() -> Result<()> {
    let x = f64s(&[1.0, 2.0]);
    assert_fails(&x + f64s(&[1.0, 2.0, 3.0]) + &x, Code::InvalidArgument, "[3]");
    assert_fails(ops::gather(&x, &Tensor::scalar(5)?, 0), Code::OutOfRange, "5");
    assert_fails(x.to_vec::<f32>(), Code::InvalidArgument, "Float32");
    assert_fails(Tensor::new(&[1.0], &[2]), Code::InvalidArgument, "");
    assert_fails(ops::check_numerics(&x, "a\0b"), Code::InvalidArgument, "zero byte");
    assert_fails(Op::new("Absent").map(drop), Code::NotFound, "Absent");
    let huge = ops::broadcast_to(&number(0.0), &[1 << 55])?;
    assert_fails(huge.to_vec::<f64>(), Code::ResourceExhausted, "memory");
    let limited = Eager::new(1, 1000)?;
    assert_fails(limited.run(|| ops::iota(1000, DType::Int64)), Code::ResourceExhausted, "");
    Ok(())
}

#[test]
fn a_tape_records_only_what_it_runs_on_this_thread() -> Result<()> {
    let (x, w, tape) = (number(3.0), Variable::new(&number(2.0))?, Tape::new()?);
    tape.watch(&x)?;
    let y = tape.run(|| {
        let elsewhere = std::thread::scope(|threads| threads.spawn(|| &x * &x).join().unwrap())?;
        &w * &x + elsewhere + no_grad(|| &x * &x)?
    })?;
    let grads = tape.gradient(&y, &[&x, &w, &number(1.0)])?;
    let items: Vec<_> = grads.iter().map(|grad| grad.as_ref()?.item().ok()).collect();
    assert_eq!(items, [Some(2.0), Some(3.0), None]);
    assert_fails(tape.gradient(&y, &[&x]), Code::FailedPrecondition, "persistent");
    Ok(())
}

#[test]
fn grad_nests_without_confusing_its_variables() -> Result<()> {
    assert_holds(&grad(|x| grad(|x| x * x * x, x), &number(2.0))?, &[12.0]);
    assert_holds(&grad(|x| x * grad(|y| x + y, x), &number(5.0))?, &[1.0]);
    Ok(())
}

#[test]
fn a_panic_in_a_gradient_rule_or_in_its_drop_stops_at_the_abi() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    let bomb = Bomb;
    let rule = move |_: &[Tensor], _: &[Tensor], _: &[Tensor]| {
        let _captured = &bomb;
        panic!("no rule today")
    };
    let gradient = grad(|x| Ok(custom_gradient(&[x], &[x], rule)?.remove(0)), &number(1.0));
    assert_fails(gradient, Code::Internal, "no rule today");
}

#[test]
fn forward_mode_and_batching_compose() -> Result<()> {
    let product = |x: &[Tensor]| &x[0] * &x[0] * &x[1];
    let (value, tangent) = jvp(product, &[number(3.0), number(5.0)], &[number(1.0), number(10.0)])?;
    assert_eq!((value.item()?, tangent.item()?), (45.0, 120.0));

    let slope = |items: &[Tensor]| grad(|x| x * x, &items[0]);
    let rows = Tensor::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], &[2, 3])?;
    assert_holds(&vmap(slope, &[(&rows, -1)], 0)?, &[2.0, 8.0, 4.0, 10.0, 6.0, 12.0]);
    assert_fails(vmap(slope, &[(&rows, 2)], 0), Code::InvalidArgument, "axis");

    let at = [f64s(&[1.0, 2.0]), number(5.0)];
    assert_holds(&jacobian(product, &at)?[0], &[10.0, 0.0, 0.0, 20.0]);
    assert_holds(&jacobian(|x| Ok(x[0].clone()), &at)?[1], &[0.0, 0.0]);
    assert_holds(&hessian(product, &at)?[1], &[2.0, 4.0]);
    let vectors = [f64s(&[1.0, 0.0]), number(1.0)];
    assert_holds(&hessian_vector_product(product, &at, &vectors)?[0], &[12.0, 4.0]);
    assert_fails(hessian(|_| panic!("mine"), &at), Code::Internal, "mine");
    Ok(())
}

#[test]
fn what_the_abi_lets_threads_share_is_send_and_sync() {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    shared::<(Tensor, Variable, Function, Eager, Scope, Generator, Error)>();
    shared::<Jit<Tensor, fn(Tensor) -> Result<Tensor>>>();
    sent::<(Optimizer, Prepared<f32>)>();
}
