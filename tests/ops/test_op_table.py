"""The op table and the cases cover each other."""

from harness import catalogue
from harness.abi import op_table
from harness.case import Case


def ops_with(wanted):
    return set(catalogue.by_op(catalogue.family_names(), wanted))


def test_every_op_has_a_case():
    # A case cannot hold a host callback, so the conformance suite and the random programs test
    # the ops that take one, and the journal ops that stand in for one.
    ops = {
        name
        for name, op in op_table().items()
        if all(attr["kind"] != "opaque" for attr in op["attrs"]) and "external" not in op["traits"]
    }
    assert sorted(ops - ops_with(lambda case: isinstance(case, Case))) == []


def test_every_case_names_an_op():
    assert sorted(ops_with(lambda case: True) - set(op_table())) == []


def test_every_op_has_a_gradient_or_is_marked_as_having_none():
    assert [name for name, op in op_table().items() if op["gradient"] == "missing"] == []


def test_every_rule_is_checked_to_second_order():
    def is_second_order(case):
        in_float64 = case.dtypes is None or "float64" in case.dtypes
        return isinstance(case, Case) and case.order >= 2 and not case.timed and in_float64

    ruled = {name for name, op in op_table().items() if op["gradient"] == "rule"}
    assert sorted((ruled & ops_with(lambda case: True)) - ops_with(is_second_order)) == []
