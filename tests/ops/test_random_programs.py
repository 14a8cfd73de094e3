"""Seeded random programs give the same values and gradients eagerly and on every backend."""

import functools

import pytest
from harness import ways
from harness.abi import backends
from harness.agreement import check_agreement
from harness.handles import UNKNOWN
from harness.random_program import Draft

pytestmark = pytest.mark.seeds(200)


def check(draft, transform):
    for backend in backends():
        compiled = functools.partial(ways.compiled, backend=backend)
        hidden = functools.partial(compiled, hide=lambda shape: [UNKNOWN] * len(shape))
        check_agreement(
            draft, transform, {backend: compiled, f"{backend}, unknown dimensions": hidden}
        )


def test_values_agree(seed):
    check(Draft(seed), lambda program: program)


def test_gradients_agree(seed):
    draft = Draft(seed)
    weights = ways.weights_for([value.array for value in draft.outputs])
    check(draft, lambda program: ways.gradient_of(program, weights))
