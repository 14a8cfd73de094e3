"""Trains a small character-level GPT on a text file, and then writes in its style.

The whole step is one trace: it draws a batch, takes the gradient, clips it, and applies AdamW at
the rate that a schedule gives.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import tapeline as tl
from tqdm import trange

BATCH, CONTEXT, WIDTH, HEADS, DEPTH = 16, 64, 96, 4, 2
PEAK_RATE, WARM_UP = 4e-3, 0.05


def new_matrix(rows: int, columns: int) -> tl.Variable:
    return tl.Variable(tl.random.normal((rows, columns), std=0.04))


@dataclass
class Block:
    to_heads: tl.Variable
    from_heads: tl.Variable
    up: tl.Variable
    down: tl.Variable

    def __call__(self, x: tl.Tensor) -> tl.Tensor:
        batch, length, _ = x.shape
        heads = (tl.nn.layer_norm(x) @ self.to_heads).reshape(batch, length, 3, HEADS, -1)
        q, k, v = tl.permute_dims(heads, (2, 0, 3, 1, 4))
        mixed = tl.permute_dims(tl.nn.attention(q, k, v, causal=True), (0, 2, 1, 3))
        x = x + mixed.reshape(x.shape) @ self.from_heads
        return x + tl.nn.gelu(tl.nn.layer_norm(x) @ self.up) @ self.down


@dataclass
class Model:
    characters: tl.Variable
    positions: tl.Variable
    blocks: list[Block]

    def __call__(self, tokens: tl.Tensor) -> tl.Tensor:
        """The logits of the character that follows each."""
        x = self.characters[tokens] + self.positions
        for block in self.blocks:
            x = block(x)
        return tl.nn.layer_norm(x) @ self.characters.T


def new_model(alphabet_size: int) -> Model:
    shapes = [(WIDTH, 3 * WIDTH), (WIDTH, WIDTH), (WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH)]
    blocks = [Block(*[new_matrix(*shape) for shape in shapes]) for _ in range(DEPTH)]
    return Model(new_matrix(alphabet_size, WIDTH), new_matrix(CONTEXT, WIDTH), blocks)


def loss(model: Model, windows: tl.Tensor) -> tl.Tensor:
    return tl.nn.cross_entropy(model(windows[:, :-1]), windows[:, 1:])


def train(model: Model, tokens: tl.Tensor, steps: int) -> None:
    def schedule(step: tl.Tensor) -> tl.Tensor:
        done = (step + 1) / steps
        return PEAK_RATE * tl.minimum(done / WARM_UP, (1 + tl.cos(tl.pi * done)) / 2)

    optimizer = tl.optim.AdamW(model, schedule, beta2=0.99, weight_decay=0.1)

    @tl.jit(fullgraph=True)
    def train_step() -> tl.Tensor:
        starts = tl.random.integers(0, len(tokens), (BATCH, 1))
        windows = tokens[(starts + tl.arange(CONTEXT + 1)) % len(tokens)]
        value, gradients = tl.value_and_grad(loss)(model, windows)
        optimizer.step(tl.optim.clip_by_global_norm(gradients, 1.0))
        return value

    losses = []
    progress = trange(steps)
    for _ in progress:
        losses.append(train_step().item())
        progress.set_postfix(loss=f"{losses[-1]:.3f}", refresh=False)
    print(f"loss {losses[0]:.3f} -> {losses[-1]:.3f}, traces: {train_step.trace_count}")


def sample(model: Model, window: tl.Tensor, length: int) -> list[int]:
    def extend(window: tl.Tensor, _: None) -> tuple[tl.Tensor, tl.Tensor]:
        logits = model(window[None])[0, -1]
        # The largest logit, after Gumbel noise, is a draw from the softmax.
        token = tl.argmax(logits / 0.8 - tl.log(-tl.log(tl.random.uniform(logits.shape))))
        return tl.concat([window[1:], token[None]]), token

    return list(tl.scan(extend, window, length=length)[1].tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--length", type=int, default=400, help="of the sample")
    parser.add_argument("--backend", choices=tl.tracing_backends(), default=tl.tracing_backend())
    options = parser.parse_args()
    try:
        text = options.text.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        parser.error(f"cannot read the text: {error}")
    if not text or options.steps < 1 or options.length < 0:
        parser.error("there must be some text, at least one step, and no negative length")

    tl.set_tracing_backend(options.backend)
    tl.random.seed(0)
    alphabet = sorted(set(text))
    numbers = {character: i for i, character in enumerate(alphabet)}
    tokens = tl.asarray([numbers[character] for character in text])
    model = new_model(len(alphabet))
    train(model, tokens, options.steps)
    opening = tokens[tl.arange(CONTEXT) % len(tokens)]
    print("".join(alphabet[token] for token in sample(model, opening, options.length)))


if __name__ == "__main__":
    main()
