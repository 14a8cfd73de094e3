"""Tapeline: tensors, gradients and a compiler. Import it as `import tapeline as tl`."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from tapeline import _methods as _methods
from tapeline import _native
from tapeline import linalg as linalg
from tapeline import nn as nn
from tapeline import ops as ops
from tapeline import optim as optim
from tapeline import random as random
from tapeline import tree as tree
from tapeline._control import *
from tapeline._conversion import *
from tapeline._creation import *
from tapeline._custom_vjp import *
from tapeline._dtype_functions import *
from tapeline._dtypes import *
from tapeline._elementwise import *
from tapeline._errors import *
from tapeline._files import *
from tapeline._function import *
from tapeline._gradients import *
from tapeline._hooks import *
from tapeline._host import *
from tapeline._inspection import *
from tapeline._jit import *
from tapeline._manipulation import *
from tapeline._native import Tensor as Tensor
from tapeline._native import Variable as Variable
from tapeline._plugins import *
from tapeline._profile import *
from tapeline._reductions import *
from tapeline._searching import *
from tapeline._transforms import *
from tapeline.linalg import einsum as einsum
from tapeline.linalg import matmul as matmul
from tapeline.linalg import matrix_transpose as matrix_transpose
from tapeline.linalg import tensordot as tensordot
from tapeline.linalg import vecdot as vecdot
from tapeline.ops import check_numerics as check_numerics

__version__: str = _native.version()
__array_api_version__ = "2024.12"

newaxis = None
positive = ops.identity


def live_bytes() -> int:
    """The bytes held by live tensors and running calls."""
    _native.break_here("it asks how much memory is in use.")
    return _native.live_bytes()
