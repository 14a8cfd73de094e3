"""Matrix products and the contractions that are built on them."""

import numpy as np
from harness.case import Case, Fails, integers, normal
from harness.dtypes import FLOATS, INTEGERS, WIDE_FLOATS

INVALID = "INVALID_ARGUMENT"


def product(a, b, dtypes=WIDE_FLOATS, **options):
    return Case("MatMul", [normal(*a), normal(*b)], np.matmul, dtypes=dtypes, **options)


def einsum_reference(*operands, equation):
    return np.einsum(equation, *operands)


def einsum(equation, *shapes, dtypes=("float64",)):
    operands = [normal(*shape) for shape in shapes]
    return Case("Einsum", operands, einsum_reference, {"equation": equation}, dtypes=dtypes)


def bad_einsum(equation, message, *shapes):
    return Fails(
        "Einsum", [normal(*shape) for shape in shapes], INVALID, message, {"equation": equation}
    )


def tensordot(a, b, axes_a, axes_b, dtypes=WIDE_FLOATS):
    return Case(
        "Tensordot",
        [normal(*a), normal(*b)],
        lambda x, y, axes_a, axes_b: np.tensordot(x, y, (axes_a, axes_b)),
        {"axes_a": axes_a, "axes_b": axes_b},
        dtypes=dtypes,
    )


def vecdot(a, b, dtypes=WIDE_FLOATS, **attrs):
    return Case("Vecdot", [normal(*a), normal(*b)], np.vecdot, attrs, dtypes=dtypes)


CASES = [
    product((3, 4), (4, 5), FLOATS),
    product((19, 37), (37, 70), order=0),
    product((4,), (4,)),
    product((4,), (2, 4, 3)),
    product((2, 3, 4), (4,)),
    product((2, 3, 4), (4, 5)),
    product((3, 4), (2, 4, 5)),
    product((2, 1, 3, 4), (3, 4, 2)),
    product((2, 3, 2, 4), (2, 1, 4, 2)),
    product((2, 3, 4), (1, 1, 4, 2)),
    product((2, 0), (0, 3)),
    product((0, 2, 3), (3, 4)),
    Case("MatMul", [[[np.inf, 1.0], [1.0, 2.0]], [[0.0, 1.0], [1.0, 1.0]]], np.matmul),
    # 4096 ones are more than a 16-bit float can count up to.
    Case("MatMul", [np.ones(4096), np.ones(4096)], np.matmul, ulps=0.5, order=0),
    Case(
        "MatMul",
        [integers(-99, 99, 2, 3, 40), integers(-99, 99, 40, 35)],
        np.matmul,
        dtypes=INTEGERS,
    ),
    Case("MatMul", [integers(-99, 99, 3, 40), integers(-99, 99, 40)], np.matmul, dtypes=["int16"]),
    # Sums of small whole numbers are exact in any order.
    Case("MatMul", lambda: [*integers(-9, 10, 2, 512, 512)], np.matmul, large=True, slack=0),
    product((5, 3000), (3000, 20), order=0, slack=2),
    Fails("MatMul", [normal(2, 3), normal(4, 5)], INVALID, r"\[2, 3\].*\[4, 5\].*inner"),
    Fails("MatMul", [normal(2, 3, 4), normal(3, 4, 5)], INVALID, "batch"),
    Fails("MatMul", [normal(), normal(3)], INVALID, "scalar"),
    Fails("MatMul", [normal(3), normal(3)], INVALID, "bool", dtypes=["bool"]),
    Case("MatrixTranspose", [normal(2, 3, 4)], np.matrix_transpose, ulps=0.5),
    Fails("MatrixTranspose", [normal(3)], INVALID, "rank"),
    einsum("ij,jk->ik", (3, 4), (4, 5), dtypes=FLOATS),
    einsum("bqhd, bkhd -> bhqk", (2, 3, 2, 4), (2, 5, 2, 4)),
    einsum("ba,Cb", (3, 4), (2, 3)),
    einsum("...ij,j...->i...", (2, 1, 3, 4), (4, 5)),
    einsum("ii", (4, 4)),
    einsum("ijii->ji", (3, 2, 3, 3)),
    einsum("i,j->ji", (3,), (4,)),
    einsum("bi,bi->b", (3, 4), (3, 4)),
    einsum("ijk,jl->", (2, 3, 4), (3, 2)),
    einsum("ij,jk->ik", (3, 1), (4, 2)),
    einsum("bij,bjk->bik", (1, 3, 4), (2, 4, 1)),
    einsum("bij,bjk->bki", (2, 3, 3), (2, 3, 3)),
    einsum("ij,jj->ij", (3, 3), (3, 3)),
    einsum("ab,bc,cd,d->a", (3, 4), (4, 5), (5, 2), (2,)),
    einsum("i,i,i->", (4,), (4,), (4,)),
    einsum(",i->i", (), (3,)),
    einsum("ij,jk->ik", (2, 0), (0, 3)),
    einsum("ii->i", (0, 0)),
    Case(
        "Einsum",
        [integers(-99, 99, 3, 9)] * 2,
        einsum_reference,
        {"equation": "ij,kj->i"},
        dtypes=["int8", "uint64"],
    ),
    bad_einsum("ij,jk->ik", "2 operands", (2, 3)),
    bad_einsum("ij->i", "do not fit", (2, 3, 4)),
    bad_einsum("i1->i", "letters", (2, 3)),
    bad_einsum("ij->ii", "repeated", (2, 3)),
    bad_einsum("ij->k", "in no operand", (2, 3)),
    bad_einsum("...j->j", "output has no", (2, 3)),
    bad_einsum("ii", "size", (1, 3)),
    bad_einsum("ij,jk", r"\[2, 3\].*\[4, 2\]", (2, 3), (4, 2)),
    tensordot((2, 3, 4), (4, 5, 3), [1, -1], [2, 0], FLOATS),
    tensordot((2, 3), (4,), [], []),
    tensordot((2, 3), (2, 3), [0, 1], [0, 1]),
    Fails(
        "Tensordot",
        [normal(2, 1), normal(3)],
        INVALID,
        "differ in size",
        {"axes_a": [1], "axes_b": [0]},
    ),
    Fails(
        "Tensordot",
        [normal(2), normal(2)],
        INVALID,
        "differ in number",
        {"axes_a": [0], "axes_b": []},
    ),
    vecdot((2, 1, 4), (3, 4), FLOATS),
    vecdot((3, 2), (4, 3, 1), axis=-2),
    vecdot((2, 130), (2, 130)),
    vecdot((0,), (2, 0)),
    Fails("Vecdot", [normal(2, 1), normal(2, 3)], INVALID, "differ in size"),
]
