"""Seeded choices, for drawing programs."""

import numpy as np


class Choices:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def chance(self, probability):
        return bool(self.random.random() < probability)

    def below(self, end):
        return int(self.random.integers(end))

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def shuffled(self, items):
        items = list(items)
        return [items[i] for i in self.random.permutation(len(items))]
