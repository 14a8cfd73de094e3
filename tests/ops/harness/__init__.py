"""Runs the cases in `cases/` through the bare C ABI. `harness.case` says how to write one."""
