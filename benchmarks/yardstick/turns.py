"""Processes that take turns, so that all of them meet the same spells of a shared machine."""

import json
import os
import signal
import subprocess
from typing import Any


class Runner:
    """A process that answers each line with a line of JSON.

    It is suspended between questions, since its threads might spin.
    """

    def __init__(self, command: list[str], env: dict[str, str] | None = None) -> None:
        self.process = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            process_group=0,
        )

    def ask(self, question: str) -> dict[str, Any]:
        assert self.process.stdout
        os.killpg(self.process.pid, signal.SIGCONT)
        print(question, file=self.process.stdin, flush=True)
        answer = next(line for line in self.process.stdout if line.startswith("{"))
        os.killpg(self.process.pid, signal.SIGSTOP)
        return dict(json.loads(answer))

    def close(self) -> None:
        os.killpg(self.process.pid, signal.SIGCONT)
        self.process.communicate()
