"""Whatever a jitted function reads from outside is an input, is guarded, or breaks."""

import collections
import contextlib
import copy
import dataclasses
import datetime
import enum
import functools
import io
import itertools
import logging
import math
import operator
import os
import random
import textwrap
import time
import types
import typing

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector

pytestmark = pytest.mark.usefixtures("backend")

MODULES = [collections, contextlib, copy, dataclasses, datetime, enum, functools, io, itertools]
MODULES += [logging, math, operator, os, random, time, types, typing]


def program(setup, body):
    """A fresh module with that setup, and `def f(x)` with that body."""
    namespace = {"__name__": "program", "np": np, "tl": tl} | {m.__name__: m for m in MODULES}
    source = f"class Box: pass\n{setup}\ndef f(x):\n{textwrap.indent(body, '    ')}"
    exec(compile(source, "program.py", "exec"), namespace)
    return namespace


BOX = "o = Box(); o.k = 2"
CLOSURE = """
def make():
    k = 2
    def put(value):
        nonlocal k
        k = value
    return (lambda: [k for _ in 'a'][0]), put
get, put = make()"""

# The setup, an expression that gives 2, and a change after which it gives 3.
READS = [
    ("k = 2", "k", "k = 3"),
    ("k = 2\ndef helper(): return k", "helper()", "k = 3"),
    ("helper = lambda: 2", "helper()", "helper = lambda: 3"),
    ("helper = lambda: 2", "helper()", "helper.__code__ = (lambda: 3).__code__"),
    ("def helper(k=[2]): return k[0]", "helper()", "helper.__defaults__[0][0] = 3"),
    ("def helper(*, k=2): return k", "helper()", "helper.__kwdefaults__['k'] = 3"),
    ("def helper(): pass\nhelper.k = 2", "helper.k", "helper.k = 3"),
    ("", "abs(-2)", "abs = lambda _: 3"),
    (CLOSURE, "get()", "put(3)"),
    (BOX, "o.k", "o.k = 3"),
    (BOX, "o.k", "o = Box(); o.k = 3"),
    (BOX, "(lambda p: p.k)(o)", "o.k = 3"),
    (BOX, "[o][0].k", "o.k = 3"),
    (BOX, "types.SimpleNamespace(inner=o).inner.k", "o.k = 3"),
    (BOX, "(o if x.ndim else Box).k", "o.k = 3"),
    (BOX, "getattr(o, 'k')", "o.k = 3"),
    (BOX, "getattr(o, 'K'.lower())", "o.k = 3"),
    (BOX, "getattr(o, 'other', 2)", "o.other = 3"),
    (BOX, "2 + hasattr(o, 'other')", "Box.other = 0"),
    (BOX, "vars(o)['k']", "o.k = 3"),
    (BOX, "o.__dict__['k']", "o.k = 3"),
    (BOX, "operator.attrgetter('k')(o)", "o.k = 3"),
    (BOX, "copy.copy(o).k", "o.k = 3"),
    (BOX, "int('{0.k}'.format(o))", "o.k = 3"),
    (
        BOX + "\ndef get():\n try: return o.other\n except AttributeError: return 2",
        "get()",
        "o.other = 3",
    ),
    (BOX + "\ndef get():\n match o:\n  case Box(k=k): return k", "get()", "o.k = 3"),
    ("Box.k = 2; o = Box()", "o.k", "Box.k = 3"),
    ("Box.k = 2; o = Box()", "o.k", "o.k = 3"),
    ("Box.k = 2", "Box().k", "Box.k = 3"),
    ("Box.k = 2; o = Box()", "type(o).k", "Box.k = 3"),
    (BOX + "; Box.p = property(lambda self: self.k)", "o.p", "o.k = 3"),
    (BOX + "; Box.m = lambda self: self.k; m = o.m", "m()", "o.k = 3"),
    (BOX + "; Box.__len__ = lambda self: self.k", "len(o)", "o.k = 3"),
    (BOX + "; Box.__call__ = lambda self: 2", "o()", "Box.__call__ = lambda self: 3"),
    (BOX + "; Box.__getattr__ = lambda self, name: self.k", "o.other", "o.k = 3"),
    (BOX + "; Box.__getattr__ = lambda self, name: self.k", "o.other", "o.other = 3"),
    ("Box.k = 2; Box.m = classmethod(lambda cls: cls.k)", "Box.m()", "Box.k = 3"),
    (
        "Box.m = lambda _: 2\nclass B(Box):\n def m(self): return super().m()\no = B()",
        "o.m()",
        "Box.m = lambda _: 3",
    ),
    ("class S: __slots__ = ['k']\no = S(); o.k = 2", "o.k", "o.k = 3"),
    ("@dataclasses.dataclass\nclass D: k: int\no = D(2)", "dataclasses.astuple(o)[0]", "o.k = 3"),
    ("o = types.SimpleNamespace(k=2)", "o.k", "o.k = 3"),
    ("o = types.SimpleNamespace(k=2)", "int(repr(o)[-2])", "o.k = 3"),
    ("o = types.ModuleType('settings'); o.k = 2", "o.k", "o.k = 3"),
    ("P = collections.namedtuple('P', 'k'); o = P(2)", "o.k", "o = P(3)"),
    ("E = enum.Enum('E', 'A B C'); mode = E.B", "2 if mode is E.B else 3", "mode = E.C"),
    ("E = enum.Enum('E', 'A B C'); mode = E.B", "mode.value", "mode = E.C"),
    ("a = [2]", "a[-1]", "a.append(3)"),
    ("a, b = [1], [1]", "2 + (a is b)", "b = a"),
    ("class D(dict): __getattr__ = dict.__getitem__\nd = D(k=2)", "d.k", "d['k'] = 3"),
    ("k = 2\ndef helper(): pass", "helper.__globals__['k']", "k = 3"),
    ("error = ValueError(2)", "error.args[0]", "error.args = (3,)"),
    ("class C: k = functools.cached_property(lambda _: 2)\no = C(); o.k", "o.k", "o.k = 3"),
    ("a = [1, 1]", "sum(a)", "a[1] = 2"),
    ("a = b = [2]", "a[0] + b[0] - 2", "b = [3]"),
    ("d = {'a': {'k': [2]}}", "d['a']['k'][0]", "d['a']['k'][0] = 3"),
    ("d = {}", "d.get('k', 2)", "d['k'] = 3"),
    ("d = collections.OrderedDict({2: 0, 3: 0})", "list(d)[0]", "d.move_to_end(2)"),
    (BOX + "; d = {o: 1}", "list(d)[0].k", "o.k = 3"),
    ("s = {1, 2}", "len(s)", "s.add(3)"),
    ("q = collections.deque([2])", "q[0]", "q.appendleft(3)"),
    ("d = collections.UserDict(k=2)", "d['k']", "d['k'] = 3"),
    ("a = np.array([2.0], 'float32')", "a", "a[0] = 3"),
    ("a = np.ones((2, 4))[:, ::2]", "float(np.sum(a[0]))", "a[0, 1] = 2"),
    ("a = [2]; p = functools.partial(lambda a: a[0], a)", "p()", "a[0] = 3"),
    (
        "k = 2\n@contextlib.contextmanager\ndef c(): yield k\ndef get():\n with c() as v: return v",
        "get()",
        "k = 3",
    ),
    ("k = 2; inner = tl.jit(lambda: k)", "inner()", "k = 3"),
    ("k = 2.0; slope = tl.grad(lambda y: k * y)", "slope(1.0)", "k = 3.0"),
    (
        "def get():\n from checks import vector\n return vector.k\n"
        "import checks; checks.vector.k = 2",
        "get()",
        "checks.vector.k = 3",
    ),
]


@pytest.mark.parametrize(
    ("setup", "expression", "change"), READS, ids=[f"{r[1]}; {r[2]}" for r in READS]
)
def test_a_change_between_calls_gives_the_new_result(setup, expression, change):
    namespace = program(setup, f"return x * ({expression})")
    f = tl.jit(namespace["f"], fullgraph=True)
    assert [f(vector(x)).item() for x in (1, 10)] == [2, 20]
    assert f.trace_count == 1
    exec(change, namespace)
    assert [f(vector(x)).item() for x in (1, 10)] == [3, 30]
    assert f.trace_count == 2


@pytest.mark.parametrize(
    ("setup", "expression", "change"),
    [
        ("w = tl.ones(1)", "w", "w = w + 1"),
        ("w = tl.Variable([1.0])", "w", "w = tl.Variable(w + 1)"),
        ("w = tl.Variable([1.0])", "w", "w += tl.ones(1)"),
        ("o = Box(); o.w = tl.ones(1)", "o.w", "o.w += 1"),
        ("ws = [{'w': tl.ones(1)}]", "sum(d['w'] for d in ws)", "ws = [{'w': ws[0]['w'] + 1}]"),
        ("@dataclasses.dataclass\nclass D: w: int\no = D(tl.ones(1))", "o.w", "o = D(o.w + 1)"),
        ("d = {'w': tl.ones(1), 'step': 0}", "d['w']", "d['w'] += 1; d['step'] += 1"),
        ("o = Box(); o.w = tl.ones(1); o.log = []", "o.w", "o.w += 1; o.log.append(1)"),
    ],
)
def test_replacing_a_captured_tensor_does_not_retrace(setup, expression, change):
    namespace = program(setup, f"return x * ({expression})")
    f = tl.jit(namespace["f"], fullgraph=True)
    for expected in (10, 20, 30):
        assert f(vector(10)).item() == expected
        exec(change, namespace)
    assert f.trace_count == 1


def test_stores_that_the_interpreter_has_specialised_are_seen():
    setup = "o = Box(); o.k = k = Box.c = 0\ndef put(value):\n global k; o.k = k = Box.c = value"
    namespace = program(setup, "return x * 0 + o.k + 10 * k + 100 * o.c")
    f = tl.jit(namespace["f"], fullgraph=True)
    for i in range(200):
        namespace["put"](i % 2)
        assert f(vector(1)).item() == 111 * (i % 2)


def test_a_captured_tensor_that_was_also_an_argument():
    w = vector(2)
    f = tl.jit(lambda x: x * 10 + w)
    assert_close([f(w), f(vector(5)), f(w), f(vector(6))], [[22], [52], [22], [62]])


# The setup, a body that must break, and words of the reason.
BREAKS = [
    ("", "return x + float(x.numpy()[0])", "reads a tensor"),
    ("", "return x + x.tolist()[0]", "reads a tensor"),
    ("", "return x + x.item()", "reads a tensor"),
    ("", "return x + float(np.sum(np.asarray(x)))", "reads a tensor"),
    ("", "return x * len(f'{x * 7}')", "reads a tensor"),
    ("", "return x[x > 1].sum()", "reads a tensor"),
    ("", "print('called'); return x", "tapeline.print"),
    ("", "return x * (time.time() > 0)", "time.time"),
    ("from time import perf_counter as now", "return x * (now() > 0)", "now"),
    ("", "return x * (datetime.datetime.now().year > 0)", "datetime"),
    ("", "import time as t; return x * (t.monotonic() > 0)", "monotonic"),
    ("random.seed(0)", "return x * random.random()", "random"),
    ("random.seed(0)", "return x * random.gauss(0, 1)", "random"),
    ("np.random.seed(0)", "return x * np.random.rand()", "np.random.rand"),
    (
        "np.random.seed(0)",
        "return x * np.random.RandomState.rand(np.random.mtrand._rand)",
        "random",
    ),
    ("rng = np.random.default_rng(0)", "return x * rng.normal()", "rng"),
    ("p = functools.partial(random.Random(0).uniform, 0, 1)", "return x * p()", "Random"),
    ("it = iter(range(9))", "return x * next(it)", "iterator it"),
    ("it = (i for i in range(9))", "for i in it: return x * i", "iterator it"),
    ("step = itertools.count().__next__", "return x * step()", "iterator"),
    ("out = io.StringIO()", "out.write('a'); return x * out.tell()", "out"),
    ("a = np.ones(100_000, 'float32')", "return x * a.sum()", "asarray"),
    ("o = Box(); o.calls = 0", "o.calls += 1; return x * o.calls", "changes o.calls"),
    ("o = Box()", "p = o; p.last = x; return x", "changes o.last"),
    ("o = Box(); o.n = 0", "setattr(o, 'N'.lower(), o.n + 1); return x * o.n", "changes o.n"),
    ("Box.made = 0", "Box.made += 1; return x * Box.made", "changes Box.made"),
    ("n = 0", "global n; n += 1; return x * n", "changes n"),
    ("w = tl.zeros(1)", "global w; w = w + x; return w", "changes w"),
    (CLOSURE, "put(get() + 1); return x * get()", "changes k"),
    ("d = {}", "d[len(d)] = 1; return x * len(d)", "changes d"),
    ("d = {}", "d['k'] = 1; return x", r"changes d\['k'\]"),
    ("d = collections.defaultdict(int)", "return x * d[len(d)] + len(d)", "changes d"),
    ("log = []", "log.append(1); return x * len(log)", "changes log"),
    ("log = []; note = log.append", "note(1); return x", "changes note"),
    ("a = np.zeros(1, 'float32')", "np.add(a, 1, out=a); return x * a", "changes a"),
    ("", "logging.getLogger('quiet').debug('step'); return x", "cannot be guarded"),
    ("", "return lambda: x", "returns a new function"),
]


def outcomes(f, capsys):
    results = [f(vector(x)) for x in (1, 2, 3)]
    return [(r() if callable(r) else r).tolist() for r in results], capsys.readouterr().out


@pytest.mark.parametrize(("setup", "body", "words"), BREAKS, ids=[row[1] for row in BREAKS])
def test_a_break_warns_once_and_gives_the_eager_result(setup, body, words, capsys):
    expected = outcomes(program(setup, body)["f"], capsys)
    f = tl.jit(program(setup, body)["f"])
    with pytest.warns(tl.TraceWarning, match=rf"program\.py:\d+: .*{words}") as caught:
        assert outcomes(f, capsys) == expected
    assert (len(caught), f.trace_count) == (1, 0)
    assert "break: program.py" in f.explain()
    with pytest.raises(tl.Error, match=f"fullgraph.*{words}"):
        tl.jit(program(setup, body)["f"], fullgraph=True)(vector(1))


def test_a_break_names_its_line_and_spares_other_keys():
    namespace = program("", "y = x + 1\nif x.size == 1:\n    y.item()\nreturn y")
    f = tl.jit(namespace["f"])
    with pytest.warns(tl.TraceWarning, match=r"program\.py:6:"):
        f(vector(1))
    assert_close([f(vector(1, 2)), f(vector(3, 4))], [[2, 3], [4, 5]])
    assert f.trace_count == 1


def test_making_a_constant_of_an_input_breaks():
    f = tl.jit(lambda x: tl.ops.constant(x + 1))
    with pytest.warns(tl.TraceWarning, match="Const"):
        assert_close([f(vector(1)), f(vector(2))], [[2], [3]])


def test_a_trace_does_not_share_the_memory_of_an_array():
    first = np.ones(100, "float32")
    f = tl.jit(lambda array: tl.from_dlpack(array).sum(), fullgraph=True)
    assert f(first) == f(first) == 100
    first[:] = 0
    assert f(np.ones(100, "float32")) == 100


def test_changing_an_argument_breaks():
    def f(x, log):
        log.append(x)

    for wrapped in (tl.jit(f), tl.jit(lambda x, log: f(x, log))):
        with pytest.warns(tl.TraceWarning, match="changes log"):
            for _ in range(3):
                wrapped(vector(1), log := [])
                assert len(log) == 1


TRACEABLE = [
    "x.shape, x.ndim, x.size, x.numel(), x.dim(), x.rank(), len(x), x.element_size()",
    "x.dtype, x.device, x.name, x.dtype == tl.float32, tl.finfo(x.dtype).eps, tl.is_tensor(x)",
    "x.reshape(1, 1, 1, 1, 1, -1).T, x.reshape((1, 1, 1, 1, 1, -1)).mT, x.astype(tl.int32)",
    "x.add(1).subtract(x).multiply(x).divide(2).pow(2).abs().sqrt().log().exp().sin().cos()",
    "x.max(), x.mean(), x.sum(), -x, x // 2, x @ x, x > 1, x[::-1], [*x]",
    "x * math.sqrt(2) * np.sqrt(2) * np.pi, x * np.arange(len(x), dtype=np.float32)",
    "tl.zeros(x.shape, dtype=np.float32), x * np.prod(x.shape), x * np.finfo('float32').eps",
    "functools.reduce(operator.add, map(tl.sin, itertools.repeat(x, 3)))",
    "{'x': x, 'n': 3, 'text': f'{x.shape}', 'none': None, (1, 2): [1.5, {2}], x.dtype: b''}",
    "collections.OrderedDict(a=x), Point(x, 1), Frozen(x), types.SimpleNamespace(y=x + 1)",
    "dataclasses.replace(Frozen(0), value=x), copy.deepcopy([x]), Point(0, 0)._replace(x=x)",
    "isinstance(x, collections.abc.Sized), typing.cast(typing.List[int], x), np.arange(3)",
    "x if x.ndim else 0, sorted({2: x, 1: x}), sum(y for y in [x, x])",
]


@pytest.mark.parametrize("expression", TRACEABLE)
def test_these_do_not_break(expression):
    setup = "Point = collections.namedtuple('Point', 'x y')\n"
    setup += "@dataclasses.dataclass(frozen=True)\nclass Frozen: value: int"
    plain = program(setup, f"return {expression}")["f"]
    f = tl.jit(plain, fullgraph=True)
    with np.printoptions(precision=4):
        for x in [vector(1, 2), vector(3, 4), vector(1, 2, 3), vector(5, 6, 7), vector(2, 1)]:
            assert repr(f(x)) == repr(plain(x))
    assert f.trace_count == 2


def test_lines_that_do_not_run_do_not_break():
    namespace = program("debug = False", "if debug:\n    print(x)\nreturn x + 1")
    f = tl.jit(namespace["f"])
    assert_close([f(vector(1)), f(vector(2))], [[2], [3]])
    namespace["debug"] = True
    with pytest.warns(tl.TraceWarning, match="print"):
        f(vector(1))


def test_objects_made_in_the_call_are_fresh_each_time():
    class Counter:
        def __init__(self):
            self.calls, self.log, self.total = 0, [], tl.Variable(0.0)

    @tl.jit(fullgraph=True)
    def f(x):
        counter = Counter()
        counter.calls += 1
        counter.log.append(x)
        counter.total += x.sum()
        return counter.total + counter.calls, counter.log, np.zeros(1)

    for x in (1, 2, 3):
        total, log, array = f(vector(x))
        assert (total.item(), len(log), array[0]) == (x + 1, 1, 0)
        log.append(None)
        array[0] = 1


def test_outer_objects_are_returned_as_they_are():
    state = {"log": [], "w": tl.Variable(1.0)}
    f = tl.jit(lambda x, items: (state["log"], state["w"], x, items), fullgraph=True)
    for _ in range(3):
        state["log"], x, items = [], vector(1), [1]
        expected = (state["log"], state["w"], x, items)
        assert all(map(operator.is_, f(x, items), expected))
    assert f.trace_count == 1


def test_state_that_is_put_back_does_not_break():
    namespace = program("stack = [2]", "stack.append(3)\ny = x * sum(stack)\nstack.pop()\nreturn y")
    f = tl.jit(namespace["f"], fullgraph=True)
    assert_close([f(vector(1)), f(vector(2))], [[5], [10]])
