"""Finds the cases, and makes each into one run for each of its dtypes."""

import functools
import importlib
import pkgutil
from dataclasses import dataclass, replace

import cases
import numpy as np

from harness.case import DTYPE, Body, Case, Constant, Fails, Fixed, Variable, seed
from harness.dtypes import FLOATS, WIDE_FLOATS, convert, widen
from harness.ways import Program, value_of


def family_names():
    return [module.name for module in pkgutil.iter_modules(cases.__path__)]


@functools.cache
def family(name):
    """The family's cases, each with a label that says where to find it."""
    seed(name)
    listed = importlib.import_module(f"cases.{name}").CASES
    return [(f"{name}.CASES[{i}]", case) for i, case in enumerate(listed)]


def by_op(families, wanted=lambda case: True):
    found = {}
    for name in families:
        for label, case in family(name):
            if wanted(case):
                found.setdefault(case.op, []).append((label, case))
    return dict(sorted(found.items()))


def _operand(given, dtype):
    if isinstance(given, Constant | Variable):
        return replace(given, value=_operand(given.value, dtype))
    if isinstance(given, Fixed):
        return np.asarray(given.value)
    array = np.asarray(given)
    return convert(array, dtype) if array.dtype == "float64" else array


def _attr(given, dtype):
    if isinstance(given, Body):
        return replace(given, examples=[_operand(example, dtype) for example in given.examples])
    if isinstance(given, list):
        return [_attr(item, dtype) for item in given]
    return dtype if given is DTYPE else given


@dataclass(frozen=True)
class Run:
    """A case in one dtype."""

    label: str
    case: Case | Fails
    dtype: str
    given: list  # the inputs as the case gives them

    @functools.cached_property
    def attrs(self):
        return {name: _attr(value, self.dtype) for name, value in self.case.attrs.items()}

    @functools.cached_property
    def program(self):
        op, attrs = self.case.op, self.attrs
        inputs = [_operand(given, self.dtype) for given in self.given]
        return Program(inputs, lambda ctx, tensors: ctx.run(op, tensors, attrs))

    @property
    def arrays(self):
        return [value_of(operand) for operand in self.program.inputs]

    def in_float64(self):
        """The run on the same, rounded, values in float64."""

        def widened(operand):
            if isinstance(operand, Constant | Variable):
                return replace(operand, value=widen(operand.value))
            return widen(operand)

        pairs = zip(self.given, self.program.inputs, strict=True)
        given = [widened(x) if _follows_dtype(original) else original for original, x in pairs]
        return replace(self, dtype="float64", given=given)

    def expected(self):
        """The reference's results, each with the dtype that the op's must have."""
        results = self.case.reference
        if callable(results):
            with np.errstate(all="ignore"):
                results = results(*map(widen, self.arrays), **self.attrs)
        results = [np.asarray(r) for r in (results if isinstance(results, tuple) else [results])]
        dtypes = self.case.output_dtypes or [
            self.dtype if r.dtype == "float64" and self.dtype in FLOATS else r.dtype
            for r in results
        ]
        if isinstance(dtypes, str):
            dtypes = [dtypes] * len(results)
        dtypes = [np.dtype(_attr(dtype, self.dtype)) for dtype in dtypes]
        return list(zip(results, dtypes, strict=True))

    @property
    def description(self):
        inputs = [f"{array.dtype}{list(array.shape)}" for array in self.arrays]
        attrs = [f"{name}={value!r:.60}" for name, value in self.attrs.items()]
        return f"{self.case.op}({', '.join(inputs + attrs)})"

    def __str__(self):
        return f"{self.label} {self.description}"


def _follows_dtype(given):
    value = value_of(given)
    return not isinstance(value, Fixed) and np.asarray(value).dtype == "float64"


def runs_of(labelled):
    runs = []
    for label, case in labelled:
        seed(label)
        given = list(case.inputs() if callable(case.inputs) else case.inputs)
        dtypes = case.dtypes
        if dtypes is None:
            varies = any(map(_follows_dtype, given)) or any(v is DTYPE for v in case.attrs.values())
            dtypes = ("float64",) if not varies else WIDE_FLOATS if case.large else FLOATS
        runs += [Run(label, case, dtype, given) for dtype in dtypes]
    return runs
