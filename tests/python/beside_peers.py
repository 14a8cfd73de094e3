"""Checks that one process can use Tapeline and a peer, whichever is imported first.

usage: beside_peers.py torch|jax|tensorflow ...
The peers are large, so they are not among the tests' requirements: run this with a Python that has
them, and Tapeline.
"""

import importlib
import subprocess
import sys


def use_torch(torch, x):
    y = torch.from_dlpack(x).clone().requires_grad_()
    (torch.sin(y) @ y).sum().backward()
    return y.grad


def use_jax(jax, x):
    return jax.jit(jax.grad(lambda y: (jax.numpy.sin(y) @ y).sum()))(jax.dlpack.from_dlpack(x))


def use_tensorflow(tf, x):
    @tf.function(jit_compile=True)
    def gradient(y):
        return tf.gradients(tf.sin(y) @ y, y)[0]

    dlpack = tf.experimental.dlpack
    return dlpack.to_dlpack(gradient(dlpack.from_dlpack(x.__dlpack__())))


PEERS = {"torch": use_torch, "jax": use_jax, "tensorflow": use_tensorflow}


def our_gradients(tl):
    """Each backend loads its own libraries, and the second call is the compiled one."""
    x = tl.linspace(0, 1, 64 * 64).reshape(64, 64)
    gradient = tl.grad(lambda y: (tl.sin(y) @ y).sum())
    compiled = [tl.jit(gradient, backend=name, fullgraph=True) for name in tl.tracing_backends()]
    return x, [f(x) for f in compiled * 2]


def check(name, first):
    if first == name:
        importlib.import_module(name)
    tl = importlib.import_module("tapeline")
    x, before = our_gradients(tl)
    theirs = tl.from_dlpack(PEERS[name](importlib.import_module(name), x))
    for ours in before + our_gradients(tl)[1]:
        assert tl.max(abs(ours - theirs)) < 1e-5 * tl.max(abs(theirs))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        check(*sys.argv[2:])
    elif not sys.argv[1:] or not PEERS.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    else:
        for name in sys.argv[1:]:
            for first in (name, "tapeline"):
                subprocess.run([sys.executable, __file__, "--one", name, first], check=True)
                print(f"{name}, with {first} imported first: passed")
