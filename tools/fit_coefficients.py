"""Writes formulas/coefficients.h: minimax polynomials and split constants for the formulas.

Run it from the repository's root, with mpmath installed, and then clang-format the result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]

mp.mp.prec = 240
Real = Any
GRID_POINTS = 600
DIGAMMA_ZERO = mp.findroot(mp.digamma, 1.46) - 2
STIRLING = (mp.log(2 * mp.pi) - 1) / 2


@dataclass(frozen=True)
class Fit:
    """A polynomial close to `target` on an interval. An error in it is multiplied by `weight`."""

    name: str
    meaning: str
    terms: int
    low: Real
    high: Real
    target: Callable[[Real], Real]
    weight: Callable[[Real], Real]


def remez(fit: Fit) -> tuple[list[Real], Real]:
    """Returns the coefficients, lowest first, and their largest weighted error."""
    middle, radius = mp.mpf(fit.high + fit.low) / 2, mp.mpf(fit.high - fit.low) / 2
    grid = [middle - radius * mp.cospi((i + 0.5) / GRID_POINTS) for i in range(GRID_POINTS)]
    targets = [fit.target(x) for x in grid]
    weights = [abs(fit.weight(x)) for x in grid]
    nodes = [int((i + 0.5) * GRID_POINTS / (fit.terms + 1)) for i in range(fit.terms + 1)]
    for _ in range(30):
        rows = [
            [grid[i] ** k for k in range(fit.terms)] + [(-1) ** row / weights[i]]
            for row, i in enumerate(nodes)
        ]
        *coefficients, level = mp.lu_solve(rows, [targets[i] for i in nodes])
        errors = [
            (mp.polyval(coefficients[::-1], x) - y) * w
            for x, y, w in zip(grid, targets, weights, strict=True)
        ]
        worst = max(map(abs, errors))
        if worst < 1.01 * abs(level):
            return coefficients, worst
        runs = groupby(enumerate(errors), key=lambda point: point[1] > 0)
        nodes = [max(run, key=lambda point: abs(point[1]))[0] for _, run in runs]
        while len(nodes) > fit.terms + 1:
            nodes.pop(0 if abs(errors[nodes[0]]) < abs(errors[nodes[-1]]) else -1)
    raise ArithmeticError(f"{fit.name} did not converge")


def odd_series(name: str, terms: int, reach: Real, f: Callable[[Real], Real], text: str) -> Fit:
    """Fits f(x) = x + x^3 P(x^2) for |x| up to `reach`."""
    return Fit(
        name,
        f"{text}(x) = x + x^3 P(x^2)",
        terms,
        0,
        reach**2,
        lambda z: (f(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / f(mp.sqrt(z)),
    )


def fits(single: bool) -> list[Fit]:
    """The elementary functions' polynomials, for float32 or for float64."""

    def pick(for_float: Any, for_double: Any) -> Any:
        return for_float if single else for_double

    half_ln2 = mp.log(2) / 2 * 1.001
    # Rounding 2 / pi moves the quadrants' borders a little for large angles.
    eighth_turn = mp.pi / 4 * pick(1.03, 1.001)
    log_reach = (3 - 2 * mp.sqrt(2)) ** 2
    centre, erfc_end, tail_end = pick(2, 4), pick(10.1, 27.3), pick(14.6, 38.8)

    def scaled_erfc(q: Real) -> Real:
        a = centre * (1 + q) / (1 - q)
        return mp.erfc(a) * mp.exp(a * a) * (1 + 2 * a)

    def scaled_tail(q: Real) -> Real:
        a = 4 * (1 + q) / (1 - q)
        return mp.ncdf(-a) * mp.exp(a * a / 2) * (a + 4)

    return [
        Fit(
            "kExp",
            "e^r = 1 + r + r^2 P(r)",
            pick(5, 10),
            -half_ln2,
            half_ln2,
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: r / mp.expm1(r) * mp.hypot(r, 0.05),
        ),
        Fit(
            "kLog",
            "2 atanh(s) = 2s + s^3 P(s^2)",
            pick(3, 7),
            0,
            log_reach,
            lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2) / z,
            lambda z: z / 2,
        ),
        Fit(
            "kWideLog",
            "2 atanh(s) = 2s + 2s^3 / 3 + s^5 P(s^2)",
            pick(3, 7),
            0,
            log_reach,
            lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2 - 2 * z / 3) / z**2,
            lambda z: z**2 / 2,
        ),
        odd_series("kSin", pick(3, 6), eighth_turn, mp.sin, "sin"),
        Fit(
            "kCos",
            "cos(x) = 1 + x^2 P(x^2)",
            pick(4, 7),
            0,
            eighth_turn**2,
            lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
            lambda z: z / mp.cos(mp.sqrt(z)),
        ),
        odd_series("kSinh", pick(3, 7), 1, mp.sinh, "sinh"),
        odd_series("kAsin", pick(5, 12), 0.5, mp.asin, "asin"),
        odd_series("kAtan", pick(8, 20), 1, mp.atan, "atan"),
        Fit(
            "kErfNear",
            "erf(x) = x + x P(x^2)",
            pick(7, 12),
            0,
            1,
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
            lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        ),
        Fit(
            "kLogErfc",
            "log(erfc(1 + t)) = P(t)",
            pick(7, 18),
            0,
            pick(3, 5),
            lambda t: mp.log(mp.erfc(1 + t)),
            lambda t: mp.erfc(1 + t),
        ),
        Fit(
            "kErfc",
            f"erfc(a) e^(a^2) (1 + 2a) = 1 + u P(2u - 1) for u = a / (a + {centre})",
            pick(10, 22),
            -1,
            (erfc_end - centre) / (erfc_end + centre),
            lambda q: (scaled_erfc(q) - 1) * 2 / (q + 1),
            lambda q: (q + 1.05) / 2 / scaled_erfc(q),
        ),
        Fit(
            "kNormalTail",
            "ndtr(-a) e^(a^2 / 2) (a + 4) = 2 + u P(2u - 1) for u = a / (a + 4)",
            pick(9, 22),
            -1,
            (tail_end - 4) / (tail_end + 4),
            lambda q: (scaled_tail(q) - 2) * 2 / (q + 1),
            lambda q: (q + 1.05) / 2 / scaled_tail(q),
        ),
    ]


def gamma_fits(single: bool) -> list[Fit]:
    """The polynomials of lgamma and its derivatives, on either side of x = 3."""

    def far(name: str, meaning: str, terms: int, f: Callable[[Real], Real], power: float) -> Fit:
        return Fit(name, meaning, terms, 0, 1 / 9, lambda z: f(1 / mp.sqrt(z)), lambda z: z**power)

    def lgamma_factor(t: Real) -> Real:
        return mp.loggamma(2 + t) / (t * (t + 1))

    def digamma_factor(t: Real) -> Real:
        return mp.digamma(2 + t) / (t - DIGAMMA_ZERO)

    return [
        Fit(
            "kLgammaNear",
            "lgamma(2 + t) = t (t + 1) P(t)",
            13 if single else 28,
            -1,
            1,
            lgamma_factor,
            lambda t: 1 / lgamma_factor(t),
        ),
        far(
            "kLgammaFar",
            "lgamma(x) = (x - 1/2) (log(x) - 1) + kStirling + P(1 / x^2) / x",
            3 if single else 11,
            lambda x: (mp.loggamma(x) - (x - 0.5) * (mp.log(x) - 1) - STIRLING) * x,
            0.5,
        ),
        Fit(
            "kDigammaNear",
            "digamma(2 + t) = (t - kDigammaZero) P(t)",
            14 if single else 29,
            -1,
            1,
            digamma_factor,
            lambda t: 1 / digamma_factor(t),
        ),
        far(
            "kDigammaFar",
            "digamma(x) = log(x) - 1 / 2x - P(1 / x^2) / x^2",
            3 if single else 11,
            lambda x: (mp.log(x) - 0.5 / x - mp.digamma(x)) * x**2,
            1,
        ),
        far(
            "kTrigammaFar",
            "trigamma(x) = 1 / x + 1 / 2x^2 + P(1 / x^2) / x^3",
            4 if single else 12,
            lambda x: (mp.psi(1, x) - 1 / x - 0.5 / x**2) * x**3,
            1,
        ),
    ]


def rounded(value: Real, digits: int) -> Real:
    with mp.workprec(digits):
        return +value


def split(value: Real, parts: int, digits: int) -> list[Real]:
    """Numbers of `digits` bits whose sum approaches `value`."""
    head = rounded(value, digits)
    return [head] + (split(value - head, parts - 1, digits) if parts > 1 else [])


def specialisation(c_type: str, digits: int) -> str:
    single = c_type == "float"

    def array(name: str, comment: str, values: list[Real]) -> str:
        numbers = [float(rounded(value, digits)) for value in values]
        text = ", ".join(f"{n:.8e}F" if single else f"{n:.16e}" for n in numbers)
        declaration = f"static constexpr std::array<{c_type}, {len(values)}> {name}"
        return f"  // {comment}\n  {declaration} = {{{text}}};\n"

    constants = [
        ("kLn2", "log(2)", mp.log(2), 2),
        ("kLog10Of2", "log10(2)", mp.log10(2), 2),
        ("kTwoThirds", "2 / 3", mp.mpf(2) / 3, 2),
        ("kStirling", "(log(2 pi) - 1) / 2", STIRLING, 1),
        ("kDigammaZero", "The zero of digamma(2 + t)", DIGAMMA_ZERO, 2),
        ("kHalfPi", "pi / 2", mp.pi / 2, 3),
    ]
    members = [
        array(name, meaning + (", as a sum." if parts > 1 else "."), split(value, parts, digits))
        for name, meaning, value, parts in constants
    ]
    for fit in fits(single) + gamma_fits(single):
        coefficients, error = remez(fit)
        comment = f"{fit.meaning}, to {float(-mp.log(error, 2)):.1f} bits."
        members.append(array(fit.name, comment, coefficients))
    return f"template <>\nstruct Coefficients<{c_type}> {{\n{''.join(members)}}};\n"


def main() -> None:
    Path("formulas/coefficients.h").write_text(
        "// Polynomials (lowest power first) and constants of the formulas.\n"
        "// Written by tools/fit_coefficients.py: change that, not this.\n"
        "#pragma once\n\n#include <array>\n\nnamespace tapeline {\n\n"
        "template <typename T>\nstruct Coefficients;\n\n"
        f"{specialisation('float', 24)}\n{specialisation('double', 53)}\n"
        "}  // namespace tapeline\n"
    )


if __name__ == "__main__":
    main()
