import warnings

import hypothesis
import pytest
import tapeline as tl

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=10,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def unexpected_breaks_fail():
    with warnings.catch_warnings():
        warnings.simplefilter("error", tl.TraceWarning)
        yield


@pytest.fixture(params=tl.tracing_backends())
def backend(request):
    """Repeats a test with each backend as the default."""
    former = tl.tracing_backend()
    tl.set_tracing_backend(request.param)
    yield request.param
    tl.set_tracing_backend(former)


@pytest.fixture(params=["eager", *tl.tracing_backends()])
def compiled(request):
    """Repeats a test with a decorator that does nothing, and with jit on each backend."""
    if request.param == "eager":
        return lambda function: function
    return tl.jit(backend=request.param, fullgraph=True)
