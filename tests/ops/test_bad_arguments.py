"""No argument, short of a dangling pointer, takes the process down. See call_badly.py."""

import subprocess
import sys
from pathlib import Path

from harness.declarations import LIBRARY, declarations


def test_the_headers_declare_all_that_is_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", LIBRARY], text=True)
    symbols = {line.split()[-1].split("@")[0] for line in listing.splitlines()}
    assert {name[3:] for name in symbols if name.startswith("tl_")} == set(declarations())


def test_every_call_survives_and_refuses_bad_arguments(tmp_path):
    program = [sys.executable, Path(__file__).with_name("call_badly.py")]
    faults, called, last = [], set(), ""
    while True:
        run = subprocess.run([*program, last], cwd=tmp_path, capture_output=True, text=True)
        lines = run.stdout.splitlines()
        faults += [line for line in lines if not line.startswith("call ")]
        calls = [line for line in lines if line.startswith("call ")]
        called |= {line.split()[1] for line in calls}
        if run.returncode == 0 or not calls:
            break
        faults.append(f"{calls[-1]} ended the process: {run.returncode} {run.stderr[:3000]}")
        last = calls[-1].split()[1]
    assert not faults, "\n".join(faults)
    assert called == set(declarations()), run.stderr
