"""Trains a small convolutional net on Fashion-MNIST, and prints its test accuracy.

Debian's package dataset-fashion-mnist has the data.
"""

import argparse
import gzip
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tapeline as tl
from tqdm import trange

BATCH = 100


def read_idx(path: Path) -> tl.Tensor:
    """An IDX file of bytes: its rank is its fourth byte, and its dimensions follow."""
    data = gzip.decompress(path.read_bytes())
    rank = data[3]
    shape = np.frombuffer(data, ">u4", rank, offset=4)
    return tl.asarray(np.frombuffer(data, np.uint8, offset=4 + 4 * rank).reshape(shape))


def read_set(folder: Path, name: str) -> tuple[tl.Tensor, tl.Tensor]:
    images = read_idx(folder / f"{name}-images-idx3-ubyte.gz")
    return images[..., None], read_idx(folder / f"{name}-labels-idx1-ubyte.gz")


@dataclass
class Layer:
    weights: tl.Variable
    bias: tl.Variable


def new_layer(*shape: int) -> Layer:
    weights = tl.random.normal(shape, std=math.sqrt(2 / math.prod(shape[:-1])))
    return Layer(tl.Variable(weights), tl.Variable(tl.zeros(shape[-1])))


def predict(layers: list[Layer], images: tl.Tensor) -> tl.Tensor:
    *convolutions, hidden, output = layers
    x = images / 128 - 0.5
    for layer in convolutions:
        x = tl.nn.conv2d(x, layer.weights, padding="same") + layer.bias
        x = tl.nn.relu(tl.nn.max_pool2d(x, 2))
    x = tl.nn.relu(x.reshape(len(x), -1) @ hidden.weights + hidden.bias)
    return x @ output.weights + output.bias


def loss(layers: list[Layer], images: tl.Tensor, labels: tl.Tensor) -> tl.Tensor:
    return tl.nn.cross_entropy(predict(layers, images), labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--backend", choices=tl.tracing_backends())
    options = parser.parse_args()
    try:
        images, labels = read_set(options.data, "train")
        test_images, test_labels = read_set(options.data, "t10k")
    except OSError as error:
        parser.error(f"cannot read the data: {error}")

    tl.random.seed(0)
    shapes = [(3, 3, 1, 16), (3, 3, 16, 32), (7 * 7 * 32, 128), (128, 10)]
    layers = [new_layer(*shape) for shape in shapes]
    batches = len(images) // BATCH
    optimizer = tl.optim.Adam(layers, lambda step: 4e-3 * (1 - step / (options.epochs * batches)))

    @tl.jit(backend=options.backend, fullgraph=True)
    def train_step(rows: tl.Tensor) -> tl.Tensor:
        value, gradients = tl.value_and_grad(loss)(layers, images[rows], labels[rows])
        optimizer.step(gradients)
        return value

    @tl.jit(backend=options.backend, fullgraph=True)
    def count_right(images: tl.Tensor, labels: tl.Tensor) -> tl.Tensor:
        return tl.sum(predict(layers, images).argmax(-1) == labels)

    for epoch in range(1, options.epochs + 1):
        order = tl.random.permutation(len(images))
        progress = trange(batches, desc=f"epoch {epoch}")
        for i in progress:
            value = train_step(order[i * BATCH : (i + 1) * BATCH])
            progress.set_postfix(loss=f"{value:.3f}", refresh=False)
        parts = [slice(i, i + BATCH) for i in range(0, len(test_images), BATCH)]
        right = sum(count_right(test_images[part], test_labels[part]).item() for part in parts)
        print(f"epoch {epoch}: test accuracy {right / len(test_images):.4f}")


if __name__ == "__main__":
    main()
