"""Optimiser updates."""

import numpy as np
from harness.case import Case, Fails, Variable, normal, uniform
from harness.dtypes import HALVES, WIDE_FLOATS
from harness.elementwise import LARGE

ADAM = {"beta1": 0.9, "beta2": 0.99, "epsilon": 1e-3}


def adam(p, m, v, g, step_size, scale, decay, beta1, beta2, epsilon):
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g**2
    return p * (1 - decay) - step_size * m / (scale * np.sqrt(v) + epsilon), m, v


def momentum(p, v, g, rate, momentum, nesterov, weight_decay):
    g = g + weight_decay * p
    v = momentum * v + g
    return p - rate * (g + momentum * v if nesterov else v), v


def adam_inputs(*shape):
    return [normal(*shape), normal(*shape), uniform(0.1, 1, *shape), normal(*shape), 0.1, 1.5, 0.01]


def momentum_inputs(*shape):
    return [normal(*shape), normal(*shape), normal(*shape), 0.1]


def cases():
    plain = {"momentum": 0.9, "nesterov": False, "weight_decay": 0.0}
    for name, reference, inputs, updated, attrs in [
        ("Adam", adam, adam_inputs, 3, ADAM),
        ("Momentum", momentum, momentum_inputs, 2, plain),
        ("Momentum", momentum, momentum_inputs, 2, plain | {"nesterov": True, "weight_decay": 0.1}),
    ]:
        op, options = f"{name}Update", {"dtypes": WIDE_FLOATS, "order": 0}
        yield Case(op, inputs(3, 13), reference, attrs, **options)
        yield Case(op, lambda inputs=inputs: inputs(LARGE), reference, attrs, large=True)
        operands = inputs(3, 13)
        operands[:updated] = map(Variable, operands[:updated])
        yield Case(f"Apply{name}", operands, reference, attrs, **options)


def with_float32_state(dtype):
    p, m, v, g, *scalars = adam_inputs(20)
    m, v, *scalars = (np.asarray(x, "float32") for x in (m, v, *scalars))
    outputs = (dtype, "float32", "float32")
    return Case(
        "AdamUpdate", [p, m, v, g, *scalars], adam, ADAM, dtypes=(dtype,), output_dtypes=outputs
    )


CASES = [
    *cases(),
    *map(with_float32_state, HALVES),
    # Averages that decay below the normal range become zero.
    Case(
        "AdamUpdate",
        [1.0, 1.2e-38, 1.18e-38, 0.0, 0.1, 1.0, 0.0],
        (np.array(1.0), np.array(0.0), np.array(0.0)),
        ADAM,
        dtypes=("float32",),
        ulps=0,
    ),
    Fails(
        "AdamUpdate", [normal(2), *adam_inputs(3)[1:]], "INVALID_ARGUMENT", "'mean' must be", ADAM
    ),
]
