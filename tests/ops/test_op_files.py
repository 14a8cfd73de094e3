"""Each op, and each random program, means the same after it was saved and loaded."""

import functools

import pytest
from harness import files, frozen, ways
from harness.abi import Error
from harness.case import Case
from harness.compare import assert_close, same_bits
from harness.handles import UNKNOWN
from harness.random_program import Draft

each_small_case = pytest.mark.each_op(wanted=lambda case: isinstance(case, Case) and not case.large)


@each_small_case
def test_mlir_text_loses_nothing(runs, report):
    programs = [(run, run.program) for run in runs]
    expected = [frozen.outputs_of(run.program) for run in runs]
    hides = {"known shapes": None, "unknown dimensions": lambda shape: [UNKNOWN] * len(shape)}
    for name, hide in hides.items():
        way = functools.partial(files.reloaded, file_format="mlir", hide=hide)
        for i, results in report.run(name, way, programs):
            with report.about(runs[i], name):
                assert same_bits(results, expected[i])
    report.conclude()


@pytest.mark.each_op(
    wanted=lambda case: (
        isinstance(case, Case)
        and not case.large
        and case.op not in frozen.RANDOM_OPS | frozen.WRITING_OPS
    )
)
def test_our_own_graphdefs_can_be_read_back(runs, report):
    way = functools.partial(files.reloaded, file_format="pb")
    for i, results in report.run("read back", way, [(run, run.program) for run in runs]):
        with report.about(runs[i], "read back"):
            for result, value in zip(results, frozen.outputs_of(runs[i].program), strict=True):
                assert_close(result, value, value.dtype, slack=2 * runs[i].case.slack)
    report.conclude()


@pytest.mark.each_op(wanted=lambda case: isinstance(case, Case) and case.op in frozen.WRITING_OPS)
def test_a_graphdef_refuses_a_write_by_name(runs):
    with pytest.raises(Error, match=f"UNIMPLEMENTED.* {runs[0].case.op}: .*write to a variable"):
        files.saved([runs[0].program], "pb")


@pytest.mark.seeds(40)
def test_mlir_text_keeps_a_program_with_its_gradients(seed):
    draft = Draft(seed)
    weights = ways.weights_for([value.array for value in draft.outputs])
    program = ways.gradient_of(draft.program(), weights)
    contents = files.saved([program], "mlir")[0]
    assert files.serialize(files.parse(contents), "mlir") == contents
    assert same_bits(
        files.reloaded([draft.program()], "mlir")[0], frozen.outputs_of(draft.program())
    )
