"""Draws a program of nested branches, loops, calls and scopes, with variables and ops that fail.

Its values are float64, and stay near 1, so that rounding decides no branch. A value's shape is a
suffix of the program's [rows, columns], so it is known by its rank.
"""

from dataclasses import dataclass, field

import numpy as np

from harness.handles import Tensor
from harness.random_choices import Choices

VARIABLE_RANKS = (0, 1, 2)
INPUT_RANKS = (0, 1, 2, 1)


@dataclass
class World:
    """What a running program can reach besides its values."""

    control: object  # InPython or AsOps
    variables: list
    host_log: list = field(default_factory=list)


def _number(value, dtype="float64"):
    return Tensor.copy_of(np.array(value, dtype))


def _shrunk(ctx, x, rank):
    extra = len(x.shape) - rank
    return ctx.Mean(x, axes=range(extra)) if extra > 0 else x


def _like(ctx, x, model):
    return ctx.Add(ctx.ZerosLike(model), ctx.Tanh(_shrunk(ctx, x, len(model.shape))))


class ControlDraft(Choices):
    """Each statement is drawn as (the ranks of its results, run(ctx, world, values))."""

    def __init__(self, seed):
        super().__init__(seed)
        self._shape = (self.pick([1, 2, 3]), self.pick([1, 2, 5, 19, 300]))
        self._lines = []
        self._depth = 0
        self._block = self._draw_block(list(INPUT_RANKS), 3, None)

    def arrays(self, ranks):
        return [np.array(self.random.normal(size=self._shape[2 - rank :])) for rank in ranks]

    def run(self, ctx, world, inputs):
        return self._block(ctx, world, inputs)

    def __str__(self):
        return "\n".join([f"shape {self._shape}; v0.. have ranks {INPUT_RANKS}", *self._lines])

    def _say(self, text):
        self._lines.append("  " * self._depth + text)

    def _choose(self, ranks):
        """The index of a value, most often a recent one."""
        return len(ranks) - 1 - self.below(min(3, len(ranks)) if self.chance(0.6) else len(ranks))

    def _draw_block(self, ranks, count, models):
        """Gives `count` values, which are shaped like those at `models` unless that is None."""
        ranks, statements = list(ranks), []
        self._depth += 1
        plain = [self._arithmetic] * 6 + [self._read, self._write] * 2 + [self._failing, self._host]
        nested = [self._cond, self._while, self._fori, self._scan, self._call, self._scope]
        for _ in range(self.below(4) + (4 if self._depth == 1 else 0)):
            is_nested = self.chance([0.4, 0.25, 0.15, 0][self._depth - 1])
            self._say(f"v{len(ranks)}:")
            made, statement = self.pick(nested if is_nested else plain)(ranks)
            ranks += made
            statements.append(statement)
        results = [self._choose(ranks) for _ in range(count)]
        self._say(f"give {results}")
        self._depth -= 1

        def run(ctx, world, values):
            values = list(values)
            for statement in statements:
                values += statement(ctx, world, values)
            if models is None:
                return [values[i] for i in results]
            return [_like(ctx, values[i], values[m]) for i, m in zip(results, models, strict=True)]

        return run

    def _note(self, text):
        self._lines[-1] += f" {text}"

    def _draw_body(self, ranks, parameter_ranks, models):
        """Gives `bind(world, outer values)`, which gives a body that captures those."""
        block = self._draw_block([*ranks, *parameter_ranks], len(models), models)
        count = len(ranks)
        return lambda world, outer: lambda ctx, xs: block(ctx, world, [*outer[:count], *xs])

    def _draw_test(self, ranks):
        i, limit = self._choose(ranks), self.random.normal(0.2, 0.5)
        self._note(f"if mean v{i} < {limit:.2f}")
        return lambda ctx, values: ctx.Less(ctx.Mean(values[i]), _number(limit))

    def _draw_operands(self, ranks):
        chosen = [self._choose(ranks) for _ in range(1 + self.below(2))]
        self._note(f"of {chosen}")
        return chosen, [ranks[i] for i in chosen]

    def _arithmetic(self, ranks):
        op = self.pick(["Add", "Sub", "Mul", "Mul", "Sin", "Tanh", "Mean", "StopGradient"])
        chosen = [self._choose(ranks) for _ in range(2 if op in ("Add", "Sub", "Mul") else 1)]
        is_recorded = self.chance(0.95)
        self._note(f"{op}{chosen}{'' if is_recorded else ' under no-grad'}")

        def run(ctx, world, values):
            return (ctx if is_recorded else ctx.no_grad()).run(op, [values[i] for i in chosen], {})

        return [0 if op == "Mean" else max(ranks[i] for i in chosen)], run

    def _read(self, ranks):
        which = self.below(len(VARIABLE_RANKS))
        self._note(f"read variable {which}")
        return [VARIABLE_RANKS[which]], lambda ctx, world, _: [
            ctx.ReadVariable(world.variables[which])
        ]

    def _write(self, ranks):
        which, i = self.below(len(VARIABLE_RANKS)), self._choose(ranks)
        op = self.pick(["AssignVariable", "AssignAddVariable", "AssignSubVariable"])
        self._note(f"{op} {which}, v{i}")

        def run(ctx, world, values):
            variable = world.variables[which]
            value = ctx.Tanh(_shrunk(ctx, values[i], VARIABLE_RANKS[which]))
            return ctx.run(op, [variable, ctx.BroadcastTo(value, shape=variable.shape)], {})

        return [], run

    def _failing(self, ranks):
        """Fails unless a test holds, and gives 1."""
        kind, message = self.below(3), f"check {len(self._lines)}"
        self._note(f"{['CheckNumerics', 'FloorDiv', 'Gather'][kind]} passes")
        tests = self._draw_test(ranks), self._draw_test(ranks)

        def run(ctx, world, values):
            holds = ctx.Cast(ctx.LogicalOr(*(test(ctx, values) for test in tests)), dtype="int64")
            if kind == 0:
                return [
                    ctx.CheckNumerics(
                        ctx.Reciprocal(ctx.Cast(holds, dtype="float64")), message=message
                    )
                ]
            if kind == 1:
                return [ctx.Cast(ctx.FloorDiv(holds, holds), dtype="float64")]
            return [ctx.Gather(_number([1]), ctx.Sub(_number(1, "int64"), holds))]

        return [0], run

    def _host(self, ranks):
        i = self._choose(ranks)
        self._note(f"host call of v{i}")

        def run(ctx, world, values):
            def on_host(x):
                world.host_log.append(x)
                return np.array(np.cos(x + len(world.host_log)))

            return [world.control.host_call(ctx, on_host, ctx.StopGradient(ctx.Mean(values[i])))]

        return [0], run

    def _cond(self, ranks):
        self._note("cond")
        test, (chosen, made) = self._draw_test(ranks), self._draw_operands(ranks)
        branches = [self._draw_body(ranks, made, chosen) for _ in range(2)]

        def run(ctx, world, values):
            bodies = [bind(world, values) for bind in branches]
            inputs = [values[i] for i in chosen]
            return world.control.cond(ctx, test(ctx, values), *bodies, inputs, len(made))

        return made, run

    def _while(self, ranks):
        most = self.below(5)
        self._note(f"while, at most {most} times,")
        (chosen, made), count = self._draw_operands(ranks), len(ranks)
        test, bind = self._draw_test(ranks + made), self._draw_body(ranks, made, chosen)

        def run(ctx, world, values):
            def condition(ctx, carries):
                has_trips = ctx.Less(carries[0], _number(most, "int32"))
                return [ctx.LogicalAnd(has_trips, test(ctx, values[:count] + carries[1:]))]

            def body(ctx, carries):
                trips = ctx.Add(carries[0], _number(1, "int32"))
                return [trips, *bind(world, values)(ctx, carries[1:])]

            carries = [_number(0, "int32"), *(values[i] for i in chosen)]
            return world.control.while_loop(ctx, condition, body, carries)[1:]

        return made, run

    def _fori(self, ranks):
        lower, upper = self.below(3) - 1, self.below(4)
        self._note(f"for {lower} to {upper}")
        chosen, made = self._draw_operands(ranks)
        bind = self._draw_body(ranks, [0, *made], chosen)

        def run(ctx, world, values):
            def body(ctx, xs):
                return bind(world, values)(ctx, [ctx.Cast(xs[0], dtype="float64"), *xs[1:]])

            return world.control.fori_loop(ctx, lower, upper, body, [values[i] for i in chosen])

        return made, run

    def _scan(self, ranks):
        carry, reverse = self._choose(ranks), self.chance(0.5)
        xs = self.pick([i for i, rank in enumerate(ranks) if rank == 2])
        self._note(f"scan v{carry} over v{xs}{', reversed' if reverse else ''}")
        bind = self._draw_body(ranks, [ranks[carry], 1], [carry, len(ranks) + 1])

        def run(ctx, world, values):
            return world.control.scan(ctx, bind(world, values), values[carry], values[xs], reverse)

        return [ranks[carry], 2], run

    def _call(self, ranks):
        kind = self.pick(["call", "checkpoint"])
        self._note(kind)
        chosen, made = self._draw_operands(ranks)
        bind = self._draw_body(ranks, made, chosen)

        def run(ctx, world, values):
            call = getattr(world.control, kind)
            return call(ctx, bind(world, values), [values[i] for i in chosen], len(made))

        return made, run

    def _scope(self, ranks):
        """Its exit does not commute with another's, so their order shows in the variable."""
        step = self.random.normal()
        self._note("scope on variable 0")
        chosen, made = self._draw_operands(ranks)
        bind = self._draw_body(ranks, [0], chosen)

        def run(ctx, world, values):
            variable = world.variables[0]

            def enter(ctx):
                ctx.AssignAddVariable(variable, _number(step))
                return ctx.ReadVariable(variable)

            def leave(ctx, value, has_failed):
                mixed = ctx.Add(ctx.Sin(variable), ctx.Mul(value, _number(0.25 + has_failed)))
                return ctx.AssignVariable(variable, ctx.Tanh(mixed))

            return world.control.scope(ctx, enter, leave, bind(world, values), len(made))

        return made, run
