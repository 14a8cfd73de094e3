"""Training programs, hooks and profiles."""

import json

import pytest
import tapeline as tl
from checks import assert_close, vector

pytestmark = pytest.mark.usefixtures("backend")


def noisy(x):
    return tl.nn.dropout(x * tl.random.uniform(x.shape), 0.5)


def test_only_the_forward_function_saves_anything():
    program = tl.jit(lambda x: tl.exp(tl.sin(x) * x)).program(vector(1, 2))
    assert len(program.inference.outputs) == 1 < len(program.forward.outputs)
    assert "Exp" in program.forward.op_types() and "Exp" not in program.backward.op_types()


def test_the_decompose_hook_removes_composites_and_changes_no_result():
    x = tl.arange(64.0)
    plain, hooked = tl.jit(noisy), tl.jit(noisy, hooks=[tl.DecomposeHook()])
    program = plain.program(x)
    assert "Dropout" in program.forward.op_types()
    assert "DropoutGrad" in program.backward.op_types()
    for function in hooked.program(x):
        assert not {"Dropout", "DropoutGrad"} & set(function.op_types())

    def run(f):
        tl.random.seed(1)
        return [[f(x), *tl.value_and_grad(lambda x: f(x).sum())(x)] for _ in range(3)]

    assert_close(run(hooked), tl.tree.map(tl.Tensor.numpy, run(plain)))


def test_the_decompose_hook_keeps_what_it_is_told_to():
    f = tl.jit(lambda x: tl.nn.softmax(noisy(x)), hooks=[tl.DecomposeHook(keep=["Softmax"])])
    op_types = f.program(vector(1, 2)).inference.op_types()
    assert "Softmax" in op_types and "Dropout" not in op_types


def test_a_function_with_no_arguments_has_an_empty_backward_function():
    for hooks in ([], [tl.ProgramHook()], [tl.DecomposeHook()]):
        f = tl.jit(lambda: noisy(tl.ones(4)), hooks=hooks)
        assert f.program().backward.op_types() == []
        assert f().shape == f().shape == (4,)


class Scaling(tl.ProgramHook):
    """Scales the last output at each point by its own prime."""

    @staticmethod
    def scaled(function, factor):
        def rewritten(*inputs):
            *rest, last = tl.tree.leaves(function.replay(*inputs))
            return *rest, last * factor

        return tl.jit(rewritten).trace(*function.inputs)

    def before_append_backward(self, function):
        return self.scaled(function, 2)

    def after_append_backward(self, function):
        return self.scaled(function, 3)

    def after_infer(self, function):
        return self.scaled(function, 5)


def test_each_point_rewrites_its_own_program():
    x, f = tl.asarray(7.0), tl.jit(lambda x: x * x, hooks=[Scaling()])
    f(x)
    for run in (f, f, f.trace(x)):
        assert_close([run(x), *tl.value_and_grad(run)(x)], [5 * 49, 2 * 49, 6 * 14])


def test_a_hook_that_changes_a_signature_is_refused():
    class Doubling(tl.ProgramHook):
        def after_infer(self, function):
            return tl.jit(lambda x: (x, x)).trace(*function.inputs)

    f = tl.jit(tl.sin, hooks=[Doubling()])
    for call in (f, f.program):
        with pytest.raises(ValueError, match="after_infer changed the signature"):
            call(vector(1))


def descendants(events):
    return [found for event in events for found in (event, *descendants(event.children))]


def test_ranges_nest_on_the_first_call_and_on_cached_ones(compiled):
    @compiled
    @tl.profile_range("outer")
    def f(x):
        with tl.profile_range("inner"):
            x = x + x
        return tl.sin(x)

    for _ in range(3):
        with tl.profile() as profile:
            f(vector(1, 2))
        (outer,) = [event for event in descendants(profile.events) if event.name == "outer"]
        inner, after = outer.children
        assert (inner.name, after.name) == ("inner", "Sin")
        assert [event.name for event in inner.children] == ["Add"]
        assert outer.duration_ns >= inner.duration_ns > 0


def test_a_profile_sees_gradients_and_gives_a_table_and_a_trace(tmp_path):
    x = tl.ones(1000) * 2
    with tl.profile() as profile, pytest.raises(KeyError), tl.profile_range('"step"'):
        tl.grad(lambda x: tl.exp(x).sum())(x)
        raise KeyError
    (step,) = profile.events
    (exp,) = [event for event in step.children if event.name == "Exp"]
    assert (exp.shapes, exp.bytes >= 4000) == ("float32[1000]", True)
    assert "Mul" in profile.table()
    profile.save(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert '"step"' in [event["name"] for event in events]


def test_a_name_scope_shows_in_errors():
    with pytest.raises(ValueError, match="encoder/block/"):
        with tl.name_scope("encoder"), tl.name_scope("block"):
            vector(1, 2) + vector(1, 2, 3)
