"""Random numbers: their distributions, and their sequences under jit."""

import pickle

import numpy as np
import pytest
import scipy.stats
import tapeline as tl
from checks import assert_close

COUNT = 20_000


@pytest.mark.parametrize(
    ("draw", "distribution"),
    [
        (lambda g: g.uniform(COUNT, low=-1, high=3), scipy.stats.uniform(-1, 4)),
        (lambda g: g.normal(COUNT, mean=2, std=3, dtype=tl.float64), scipy.stats.norm(2, 3)),
        (lambda g: g.integers(0, 1 << 30, COUNT), scipy.stats.uniform(0, 1 << 30)),
        (lambda g: tl.ops.random_bits(g.key(), COUNT) / 2.0**64, scipy.stats.uniform()),
        (lambda g: g.permutation(COUNT)[:500], scipy.stats.uniform(0, COUNT)),
    ],
)
def test_draws_follow_their_distribution(draw, distribution):
    assert scipy.stats.kstest(draw(tl.random.Generator(1)).numpy(), distribution.cdf).pvalue > 1e-3


def test_dropout_zeroes_a_share_and_keeps_the_mean():
    tl.random.seed(0)
    values, counts = np.unique(tl.nn.dropout(tl.ones(COUNT), 0.2), return_counts=True)
    assert values.tolist() == [0, 1.25]
    assert counts[0] / COUNT == pytest.approx(0.2, abs=0.01)
    assert tl.random.bernoulli(0.2, COUNT).mean().item() == pytest.approx(0.2, abs=0.01)
    assert_close(tl.nn.dropout(tl.ones(9), 0.2, training=False), np.ones(9))


def test_one_seed_gives_one_sequence_and_each_call_draws_afresh(compiled):
    def draw():
        return tl.random.normal((3,)) + tl.random.uniform((3,))

    tl.random.seed(7)
    expected = [draw().numpy() for _ in range(4)]
    assert len({tuple(values) for values in expected}) == 4
    draw = compiled(draw)
    for _ in range(2):
        tl.random.seed(7)
        assert_close([draw() for _ in range(4)], expected)


def test_generators_split_and_restore(compiled):
    draw = compiled(lambda generator: generator.split().normal((4,)))
    generator = tl.random.Generator(3)
    state, saved = generator.state.read(), pickle.dumps(generator)
    expected = [draw(generator).numpy() for _ in range(3)]
    assert not np.allclose(expected[0], expected[1])
    generator.state.assign(state)
    for restored in (generator, pickle.loads(saved)):
        assert_close([draw(restored) for _ in range(3)], expected)
