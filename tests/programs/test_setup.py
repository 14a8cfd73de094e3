"""./run installs only the packages that are missing, and nothing on another system."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Functions stand in for the system's commands, so that nothing is really installed.
MOCKS = """
dpkg-query() { [[ ${*: -1} == have-* ]] && echo installed; }
apt-get() {
  [[ $1 != indextargets ]] || { printf '%s http://mirror.invalid/debian/\\n' $SUITES; return; }
  echo "apt-get $*"
  [[ $* != *unknown* ]]
}
env() { shift; "$@"; }
sudo() { echo -n "sudo "; "$@"; }
"""


def need_packages(packages, *, is_debian=True, suites="bookworm bookworm-security", root="."):
    script = f"""
        set -euo pipefail; root={root}; SUITES="{suites}"; source tools/setup.sh
        {MOCKS}
        is_debian_12() {{ {"true" if is_debian else "false"}; }}
        need_packages {packages}
    """
    command = ["bash", "-c", script]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def test_nothing_is_said_or_done_when_nothing_is_missing():
    result = need_packages("have-a have-b")
    assert (result.returncode, result.stderr) == (0, "")


def test_missing_packages_are_named_and_installed():
    result = need_packages("have-a lack-b lack-c")
    assert result.returncode == 0
    assert "Installing lack-b lack-c" in result.stderr
    command = result.stderr.splitlines()[-1]
    assert command.startswith("apt-get install" if os.geteuid() == 0 else "sudo apt-get install")
    assert command.endswith("recommends lack-b lack-c")


def test_the_security_suite_is_taken_from_the_same_mirror_if_it_is_not_listed(tmp_path):
    result = need_packages("lack-a", suites="bookworm", root=tmp_path)
    sources = tmp_path / "build/sources.list"
    assert f"SourceList={sources} install" in result.stderr
    assert "deb http://mirror.invalid/debian-security bookworm-security" in sources.read_text()


def test_a_failed_installation_stops_the_run():
    result = need_packages("unknown")
    assert result.returncode == 1
    assert "could not be installed" in result.stderr


def test_another_system_is_given_the_list_and_goes_on():
    result = need_packages("have-a lack-b", is_debian=False)
    assert result.returncode == 0
    assert "have-a lack-b" in result.stderr
    assert "apt-get" not in result.stderr


def test_an_unknown_command_shows_the_usage():
    result = subprocess.run([ROOT / "run", "fly"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr[:6]) == (2, "usage:")
