//! Jit, explicit traces, control flow and scopes, on each backend.

mod common;

use std::cell::Cell;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use common::*;
use tapeline::*;

/// The default backend and the count of live bytes belong to the process, so tests take turns.
fn on_each_backend(test: impl Fn(&str) -> Result<()>) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    assert!(!backends().is_empty());
    for backend in backends() {
        let before = live_bytes();
        set_default_backend(&backend).and_then(|()| test(&backend)).unwrap();
        assert_eq!(live_bytes(), before, "the test leaked on {backend}");
    }
}

#[test]
fn jit_runs_its_closure_once_for_each_key() {
    on_each_backend(|_| {
        let (runs, offset) = (Cell::new(0), number(1.0));
        let shifted = Jit::new(|(x, factor, mode): (Tensor, f64, &str)| {
            runs.set(runs.get() + 1);
            Ok(((&x * factor + &offset)?, if mode == "negate" { (-x)? } else { x }))
        })?;
        for x in [offset.clone(), number(2.0), number(3.0)] {
            let (a, b) = shifted.call((x.clone(), 2.0, "negate"))?;
            assert_eq!((a.item()?, b.item()?), (2.0 * x.item()? + 1.0, -x.item()?));
        }
        assert_eq!(runs.get(), 1);
        assert_holds(&shifted.call((number(1.0), 3.0, "negate"))?.0, &[4.0]);
        assert_holds(&shifted.call((number(1.0), 3.0, "keep"))?.1, &[1.0]);
        assert_holds(&shifted.call((f64s(&[1.0, 2.0]), 3.0, "keep"))?.0, &[4.0, 7.0]);
        assert_eq!(shifted.trace_count(), 4);
        Ok(())
    });
}

#[test]
fn jit_follows_branches_and_runs_eagerly_what_it_cannot_trace() {
    on_each_backend(|backend| {
        let fold = Jit::new(|x: Tensor| if ops::signbit(&x)?.is_true()? { -x } else { x * 2 })?;
        for (x, y) in [(1.0, 2.0), (-2.0, 2.0), (3.0, 6.0), (-4.0, 4.0)] {
            assert_holds(&fold.call(number(x))?, &[y]);
        }
        assert_eq!(fold.trace_count(), 2);

        let peek = |x: Tensor| &x * x.item()?;
        let lenient = Jit::new(peek)?;
        assert_holds(&lenient.call(number(2.0))?, &[4.0]);
        assert_holds(&lenient.call(number(3.0))?, &[9.0]);
        assert!(lenient.explain()?.contains("reads the elements"));
        let strict =
            Jit::with_options(JitOptions { backend: Some(backend), fullgraph: true }, peek)?;
        assert_fails(strict.call(number(1.0)), Code::FailedPrecondition, "reads the elements");
        Ok(())
    });
}

#[test]
fn threads_share_a_jit_that_updates_a_variable() {
    on_each_backend(|_| {
        let total = Variable::new(&number(0.0))?;
        let add = Jit::new(|(total, x): (Variable, Tensor)| total.assign_add(&x))?;
        let work = || (0..200).try_for_each(|_| add.call((total.clone(), number(1.0)))).unwrap();
        std::thread::scope(|threads| (0..3).for_each(|_| drop(threads.spawn(work))));
        assert_holds(&total, &[600.0]);
        Ok(())
    });
}

#[test]
fn a_compiled_step_trains_with_an_optimiser_and_a_custom_gradient() {
    on_each_backend(|_| {
        let (generator, w) = (Generator::new(7)?, [Variable::new(&f64s(&[0.0, 0.0]))?]);
        let adam = Optimizer::adam(&w, 0.1)?;
        // The rule reverses the gradient, so climbing the negated error goes downhill.
        let error = || {
            let x = generator.normal(&[16, 2], DType::Float64)?;
            let miss = ops::matmul(&x, &(&w[0] - f64s(&[2.0, -1.0]))?)?;
            let y = [(-ops::mean(&ops::square(&miss)?, None, false)?)?];
            Ok(custom_gradient(&y, &y, |_, _, g| Ok(vec![Some((-&g[0])?)]))?.remove(0))
        };
        let step = Jit::new(|()| adam.step(&value_and_grad(error, &w)?.1))?;
        (0..300).try_for_each(|_| step.call(()))?;
        let fitted = w[0].to_vec::<f64>()?;
        assert!((fitted[0] - 2.0).abs() + (fitted[1] + 1.0).abs() < 1e-3, "{fitted:?}");
        assert_eq!(step.trace_count(), 1);
        Ok(())
    });
}

#[test]
fn an_explicit_trace_takes_unknown_shapes_or_is_prepared() {
    on_each_backend(|backend| {
        let body = |x: &[Tensor]| ops::sqrt(&ops::sum(&(&x[0] * &x[0])?, None, false)?);
        let norm = Function::trace(None, &[Parameter::new(DType::Float64, &[-1])], body)?;
        assert_eq!((norm.backend().as_str(), norm.op_types().len()), (backend, 3));
        assert!(norm.print("traced")?.contains("Sqrt"));
        assert_holds(&norm.call(&[f64s(&[2.0, 3.0, 6.0])])?[0], &[7.0]);

        let norm = Function::trace(Some(backend), &[Parameter::new(DType::Float64, &[2])], body)?;
        let (mut prepared, mut y) = (Prepared::<f64>::new(&norm)?, [0.0]);
        prepared.run(&[&[3.0, 4.0]], &mut [&mut y])?;
        assert_eq!(y, [5.0]);
        assert_fails(prepared.run(&[&[3.0]], &mut [&mut y]), Code::InvalidArgument, "lengths");
        assert_fails(Prepared::<f32>::new(&norm).map(drop), Code::InvalidArgument, "Float32");
        Ok(())
    });
}

#[test]
fn branches_and_loops_are_differentiated() {
    on_each_backend(|_| {
        let (same, square) = (|x: &[Tensor]| Ok(x[0].clone()), |x: &[Tensor]| &x[0] * &x[0]);
        let model = |x: &Tensor| {
            let grown = while_loop(|x| ops::less(&x[0], &number(10.0)), square, &[x])?;
            let scaled = scan(|x| &x[0] * &x[1], &[grown], &[f64s(&[2.0, 5.0])])?;
            cond(&ops::signbit(x)?, square, same, &[checkpoint(same, &[scaled])?])
        };
        let slope = Jit::new(|x: Tensor| grad(model, &x))?;
        assert_holds(&slope.call(number(2.0))?, &[320.0]);
        assert_holds(&slope.call(number(4.0))?, &[80.0]);
        Ok(())
    });
}

#[test]
fn a_scope_holds_on_every_call_and_exits_when_an_op_fails() {
    on_each_backend(|_| {
        let level = Variable::new(&number(1.0))?;
        let (up, down) = (level.clone(), level.clone());
        let scope = Scope::new(
            move || up.assign_add(&number(0.5)).and_then(|()| up.read().map(Some)),
            move |_, _| down.assign_sub(&number(0.5)),
        )?;
        let body = |x: Tensor| scope.run(|on| ops::check_numerics(&x, "x") * &level + on.unwrap());
        let jitted = Jit::new(body)?;
        let traced = Function::trace(None, &[Parameter::like(&level)], |x| body(x[0].clone()))?;
        let ways: [&dyn Fn(Tensor) -> Result<Tensor>; 3] =
            [&body, &|x| jitted.call(x), &|x| Ok(traced.call(&[x])?.remove(0))];
        for way in ways {
            assert_holds(&way(number(2.0))?, &[4.5]);
            assert_holds(&way(number(4.0))?, &[7.5]);
            assert_fails(way(number(f64::NAN)), Code::InvalidArgument, "NaN");
            assert_holds(&level, &[1.0]);
        }
        Ok(())
    });
}

#[test]
fn a_panic_exits_its_scope_leaves_no_trace_and_goes_on() {
    on_each_backend(|_| {
        let seen = Arc::new(Mutex::new(String::new()));
        let note = Arc::clone(&seen);
        let exit = move |_: Option<&Tensor>, error: Option<&Error>| {
            *note.lock().unwrap() = error.map(Error::to_string).unwrap_or_default();
            Ok(())
        };
        let scope = Scope::new(|| Ok(None), exit)?;
        let fails = Jit::new(|()| scope.run(|_| -> Result<()> { panic!("mine") }))?;
        let payload = catch_unwind(AssertUnwindSafe(|| fails.call(()))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"mine"));
        assert_eq!(*seen.lock().unwrap(), "a closure panicked: mine");
        assert_eq!(fails.trace_count(), 0);

        let scope = Scope::new(|| panic!("at the door"), |_, _| Ok(()))?;
        assert_fails(scope.run(|_| Ok(())), Code::Internal, "at the door");
        Ok(())
    });
}
