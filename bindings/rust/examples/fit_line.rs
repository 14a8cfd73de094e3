//! Fits a line to points, with a compiled training step.

use tapeline::{ops, value_and_grad, DType, Jit, Optimizer, Result, Tensor, Variable};

fn main() -> Result<()> {
    let x = ops::linspace(-1.0, 1.0, 32, true, DType::Float32)?;
    let y = ((2.0 * &x)? - 1.0)?;
    let zero = Tensor::scalar(0.0f32)?;
    let line = [Variable::new(&zero)?, Variable::new(&zero)?];
    let optimizer = Optimizer::sgd(&line, 0.3, 0.0)?;

    let step = Jit::new(|(x, y): (Tensor, Tensor)| {
        let error = || {
            let miss = (&line[0] * x + &line[1] - y)?;
            ops::mean(&ops::square(&miss)?, None, false)
        };
        optimizer.step(&value_and_grad(error, &line)?.1)
    })?;
    for _ in 0..100 {
        step.call((x.clone(), y.clone()))?;
    }
    println!("slope {:.2}, intercept {:.2}", line[0].item()?, line[1].item()?);
    Ok(())
}
