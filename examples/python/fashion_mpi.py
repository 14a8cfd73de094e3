"""Trains a 784-256-10 classifier on Fashion-MNIST, with each batch shared out among MPI ranks.

    mpirun -n 2 python fashion_mpi.py model.safetensors

Run again after a failure, it goes on from the last checkpoint, which every rank must see.
"""

import argparse
from pathlib import Path

import tapeline as tl
from fashion_cnn import Layer, new_layer, read_set
from tapeline import mpi
from tqdm import trange

BATCH = 128
STEPS_BETWEEN_CHECKPOINTS = 100


def predict(layers: list[Layer], images: tl.Tensor) -> tl.Tensor:
    hidden, output = layers
    x = images.reshape(len(images), -1) / 255
    return tl.nn.relu(x @ hidden.weights + hidden.bias) @ output.weights + output.bias


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--data", type=Path, default=Path("/usr/share/datasets/fashion-mnist"))
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--dtype", choices=["float32", "float64"], default="float32")
    options = parser.parse_args()
    try:
        images, labels = read_set(options.data, "train")
        test_images, test_labels = read_set(options.data, "t10k")
    except OSError as error:
        parser.error(f"cannot read the data: {error}")

    # With one seed, every rank has the same weights and draws the same batches.
    tl.set_default_dtype(options.dtype)
    tl.random.seed(0)
    layers = [new_layer(784, 256), new_layer(256, 10)]
    optimizer = tl.optim.Adam(layers)
    sampler = tl.random.Generator(1)
    state = {"layers": layers, "optimizer": optimizer, "sampler": sampler}
    if options.checkpoint.exists():
        tl.restore_weights(options.checkpoint, state)

    def share_of_loss(layers: list[Layer], rows: tl.Tensor) -> tl.Tensor:
        return tl.nn.cross_entropy(predict(layers, images[rows]), labels[rows]) * len(rows) / BATCH

    @tl.jit(fullgraph=True)
    def train_step() -> None:
        rows = sampler.integers(0, len(images), (BATCH,))[mpi.rank :: mpi.size]
        optimizer.step(mpi.all_reduce(tl.grad(share_of_loss)(layers, rows)))

    first = int(optimizer.step_count)
    if mpi.rank == 0:
        print(f"starting at step {first} on {mpi.size} ranks", flush=True)
    for step in trange(first + 1, options.steps + 1, disable=mpi.rank > 0):
        train_step()
        if mpi.rank == 0 and (step % STEPS_BETWEEN_CHECKPOINTS == 0 or step == options.steps):
            tl.save_weights(options.checkpoint, state)
    if mpi.rank == 0:
        right = predict(layers, test_images).argmax(-1) == test_labels
        print(f"test accuracy {right.mean():.4f}")


if __name__ == "__main__":
    main()
