"""Optimisers, and whole training steps under jit."""

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector


def sgd_reference(p, gradients):
    velocity = 0
    for g in gradients:
        velocity = 0.9 * velocity + g
        p = p - 0.1 * velocity
    return p


def adam_reference(p, gradients, decay=0.0):
    m = v = 0
    for t, g in enumerate(gradients, 1):
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
        p = p - 0.1 * (m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8) + decay * p)
    return p


@pytest.mark.parametrize(
    ("make", "reference"),
    [
        (lambda p: tl.optim.SGD(p, 0.1, momentum=0.9), sgd_reference),
        (lambda p: tl.optim.Adam(p, 0.1), adam_reference),
        (lambda p: tl.optim.AdamW(p, 0.1, weight_decay=0.5), lambda *a: adam_reference(*a, 0.5)),
    ],
)
def test_optimisers_follow_their_rules(compiled, make, reference):
    start, *gradients = np.random.default_rng(0).standard_normal((5, 3))
    params = {"w": tl.Variable(start), "frozen": tl.Variable(start), "name": "model"}
    optimizer = make(params)
    step = compiled(lambda g: optimizer.step({"name": None, "frozen": None, "w": g}))
    for g in gradients:
        step(tl.asarray(g))
    assert_close([params["w"], params["frozen"]], [reference(start, gradients), start], 1e-12)
    assert optimizer.step_count.item() == 4


def test_clipping_scales_a_tree_to_the_norm():
    gradients = {"a": vector(3), "b": [vector(0, 4), None]}
    clipped = tl.optim.clip_by_global_norm(gradients, 1.0)
    assert_close([clipped["a"], clipped["b"][0]], [[0.6], [0, 0.8]])
    assert clipped["b"][1] is None
    assert_close(tl.optim.clip_by_global_norm(gradients, 10.0)["a"], [3])


def test_setting_the_learning_rate_does_not_retrace(backend):
    w = tl.Variable(0.0)
    optimizer = tl.optim.SGD([w], 1.0)
    step = tl.jit(lambda: optimizer.step([tl.asarray(-1.0)]), fullgraph=True)
    for optimizer.learning_rate in (1, 10, 100):
        step()
    assert (w.item(), step.trace_count) == (111, 1)


def test_an_optimiser_keeps_its_own_variables_when_others_are_passed(backend):
    own, other = tl.Variable(0.0), tl.Variable(5.0)
    optimizer = tl.optim.SGD([own], 1.0)
    step = tl.jit(lambda v: optimizer.step([v + 1]), fullgraph=True)
    for v in (own, other, other):
        step(v)
    assert (own.item(), other.item()) == (-13, 5)


def test_a_step_with_a_schedule_a_flag_and_print_traces_once_for_each_flag(backend, capsys):
    class Model:
        def __init__(self):
            self.w, self.training = tl.Variable(tl.ones(8)), True
            schedule = lambda step: 0.1 * 0.5 ** step.astype(tl.float32)
            self.optimizer = tl.optim.AdamW([self.w], schedule)

        def loss(self, params, x):
            return tl.mean(tl.nn.dropout(params[0] * x, 0.25, training=self.training) ** 2)

        def step(self, x):
            loss, gradients = tl.value_and_grad(self.loss)([self.w], x)
            if self.training:
                self.optimizer.step(tl.optim.clip_by_global_norm(gradients, 1.0))
            tl.print(self.optimizer.step_count, self.optimizer.learning_rate)
            return loss

    def train(wrap):
        tl.random.seed(0)
        model = Model()
        step, losses = wrap(model.step), []
        for i in range(9):
            model.training = i % 3 != 2
            losses.append(step(tl.full(8, i + 1.0)).item())
        return step, losses, np.array(capsys.readouterr().out.split(), float)

    _, expected_losses, expected_output = train(lambda step: step)
    step, losses, output = train(tl.jit(fullgraph=True))
    assert step.trace_count == 2
    np.testing.assert_allclose(losses, expected_losses, 1e-5)
    np.testing.assert_allclose(output, expected_output, 1e-5)
    np.testing.assert_allclose(output[-2:], [6, 0.1 / 32], 1e-5)
