"""Threads, signals and forks."""

import os
import signal
import subprocess
import sys
import threading

import pytest
import tapeline as tl


def run_python(source):
    command = [sys.executable, "-c", f"import tapeline as tl\n{source}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def endless(x):
    return tl.while_loop(lambda y: y > 0, lambda y: y + 1.0, x)


@pytest.mark.parametrize("form", ["eager", "cached", "explicit", "gradient"])
def test_ctrl_c_ends_a_loop_that_would_never_end(backend, form):
    jitted, never = tl.jit(endless), tl.asarray(0.0)
    jitted(never), jitted(never)
    forms = {"eager": endless, "cached": jitted, "explicit": jitted.trace(never)}
    run = forms.get(form) or tl.grad(jitted)
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can only fire if the loop has let go of the GIL.
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            run(tl.asarray(1.0))
    finally:
        timer.join()
        signal.signal(signal.SIGINT, former)
    assert run(never).shape == ()


@pytest.mark.parametrize("form", ["eager", "cached"])
def test_other_threads_run_during_long_work(backend, form):
    x, ticks, done = tl.ones((400, 400)) * 2, [], threading.Event()
    multiply = tl.jit(tl.matmul) if form == "cached" else tl.matmul
    for _ in range(12):
        multiply(x, x)

    def tick():
        while not done.wait(1e-4):
            ticks.append(None)

    former = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # from here on the GIL only changes hands when it is released
    thread = threading.Thread(target=tick)
    try:
        thread.start()
        ticks.clear()
        for _ in range(2000):
            multiply(x, x)
            if ticks:
                break
        assert ticks
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(former)


def test_threads_update_one_variable_atomically(backend):
    total = tl.Variable(tl.zeros(20_000))
    add = tl.jit(lambda: total.assign_add(tl.ones(20_000)))
    threads = [threading.Thread(target=lambda: [add() for _ in range(100)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert tl.all(total == 400)


def test_exiting_with_live_objects_is_clean():
    done = run_python(
        """
import numpy as np
f = tl.jit(lambda x: (tl.print(end=""), x * 2))
x = tl.from_dlpack(np.ones(3))
kept = f(x), f(x), np.from_dlpack(x), f.trace(x), tl.Tape().__enter__()
"""
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_forked_child_computes():
    done = run_python(
        """
import os
f = tl.jit(lambda x: (x @ x).sum())
x = tl.ones((200, 200)) * 2
f(x), f(x)
if os.fork() == 0:
    os._exit(f(x).item() != 4 * 200**3)
print(os.wait()[1])
"""
    )
    assert done.stdout == "0\n"
