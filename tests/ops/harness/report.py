"""Gathers all of a test's failures, so that one run shows every case and way that is wrong."""

import contextlib

import pytest

from harness.abi import Error

MOST_SHOWN = 8


class Report:
    def __init__(self):
        self._failures = {}  # the ways that failed, for each subject and message

    @contextlib.contextmanager
    def about(self, subject, way):
        try:
            yield
        except (AssertionError, Error) as error:
            self._add(subject, way, error)

    def _add(self, subject, way, error):
        self._failures.setdefault((str(subject), str(error).partition("\n")[0]), []).append(way)

    def run(self, name, way, programs):
        """Runs a list of (subject, program) at once, and gives (index, results) for each.

        If that fails they are run one by one, to find out which is at fault.
        """
        try:
            return list(enumerate(way([program for _, program in programs])))
        except (AssertionError, Error) as error:
            together = error
        results = []
        for index, (subject, program) in enumerate(programs):
            with self.about(subject, name):
                results.append((index, way([program])[0]))
        if len(results) == len(programs):
            self._add("only when run together", name, together)
        return results

    def conclude(self):
        if self._failures:
            shown = "\n".join(
                f"{subject} [{ways[0]}{f' +{len(ways) - 1}' if ways[1:] else ''}]: {message}"
                for (subject, message), ways in list(self._failures.items())[:MOST_SHOWN]
            )
            pytest.fail(f"{len(self._failures)} failures:\n{shown}", pytrace=False)
