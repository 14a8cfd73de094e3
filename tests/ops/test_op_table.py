"""The op table and the cases cover each other."""

from harness import catalogue
from harness.abi import op_table
from harness.case import Case


def ops_with(wanted):
    return set(catalogue.by_op(catalogue.family_names(), wanted))


def needs_more_than_a_case(op):
    """The conformance suite and the random programs test these ops."""
    holds_callback = any(attr["kind"] == "opaque" and not attr["optional"] for attr in op["attrs"])
    comes_in_pairs = op["name"] in ("ScopeEnter", "ScopeExit")
    return holds_callback or comes_in_pairs or "external" in op["traits"]


def test_every_op_has_a_case():
    ops = {name for name, op in op_table().items() if not needs_more_than_a_case(op)}
    assert sorted(ops - ops_with(lambda case: isinstance(case, Case))) == []


def test_every_case_names_an_op():
    assert sorted(ops_with(lambda case: True) - set(op_table())) == []


def test_every_op_has_a_gradient_or_is_marked_as_having_none():
    assert [name for name, op in op_table().items() if op["gradient"] == "missing"] == []


def test_every_rule_is_checked_to_second_order():
    def is_second_order(case):
        in_float64 = case.dtypes is None or "float64" in case.dtypes
        return isinstance(case, Case) and case.order >= 2 and not case.large and in_float64

    # Finite differences do not apply to ops on variables, whose cases state their gradients.
    ruled = {
        name
        for name, op in op_table().items()
        if op["gradient"] == "rule" and "stateful" not in op["traits"]
    }
    assert sorted((ruled & ops_with(lambda case: True)) - ops_with(is_second_order)) == []
