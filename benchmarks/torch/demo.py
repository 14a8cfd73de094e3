"""The demo, in PyTorch, with its fastest Adam. It prints a line like the demo's."""

import gzip
import time
from pathlib import Path

import torch

DATA = Path("/usr/share/datasets/fashion-mnist")
BATCH, EPOCHS = 128, 5


def load(part: str) -> tuple[torch.Tensor, torch.Tensor]:
    def read(name: str, header: int) -> torch.Tensor:
        data = bytearray(gzip.decompress((DATA / f"{part}-{name}-ubyte.gz").read_bytes()))
        return torch.frombuffer(data, dtype=torch.uint8, offset=header)

    return read("images-idx3", 16).reshape(-1, 784) / 255, read("labels-idx1", 8).long()


def main() -> None:
    (images, labels), (test_images, test_labels) = load("train"), load("t10k")
    torch.manual_seed(1)
    layers = torch.nn.Linear(784, 256), torch.nn.ReLU(), torch.nn.Linear(256, 10)
    model = torch.nn.Sequential(*layers)
    adam = torch.optim.Adam(model.parameters(), lr=1e-3, fused=True)

    start = time.perf_counter()
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(labels)).split(BATCH)[: len(labels) // BATCH]:
            logits = model(images.index_select(0, batch))
            loss = torch.nn.functional.cross_entropy(logits, labels.index_select(0, batch))
            adam.zero_grad()
            loss.backward()
            adam.step()
            loss.item()
    seconds = (time.perf_counter() - start) / EPOCHS

    accuracy = (model(test_images).argmax(1) == test_labels).float().mean()
    print(f"torch: test accuracy {accuracy:.3f}, {seconds:.3f} s/epoch")


if __name__ == "__main__":
    main()
