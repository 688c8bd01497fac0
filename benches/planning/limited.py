"""Runs a command under limits on the processor time and memory of all its processes (Linux)."""

import contextlib
import os
import resource
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

POLL_SECONDS = 0.1
# A command that waits and uses no processor is ended after this many times its limit.
PATIENCE = 60


@dataclass(frozen=True)
class Usage:
    seconds: float
    exceeded: str | None


def run(command: list[str], output: Path, seconds: float, memory: int) -> Usage:
    """Runs in the folder of `output`, which takes its stdout."""
    with output.open("wb") as stdout:
        process = subprocess.Popen(
            command,
            cwd=output.parent,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=_deepen_stack,
        )
    started = time.monotonic()
    used = 0.0
    try:
        while True:
            pid, _, usage = os.wait4(process.pid, os.WNOHANG)
            if pid:
                used = max(used, usage.ru_utime + usage.ru_stime)
                return Usage(used, "time" if used > seconds else None)
            used, resident = _tree_usage(process.pid)
            if used > seconds or time.monotonic() - started > seconds * PATIENCE:
                return Usage(used, "time")
            if resident > memory:
                return Usage(used, "memory")
            time.sleep(POLL_SECONDS)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _deepen_stack() -> None:
    """The peers and the verifier recurse once for each step of a plan."""
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))


def _tree_usage(root: int) -> tuple[float, int]:
    ticks = pages = 0
    pending = [str(root)]
    while pending:
        folder = Path("/proc", pending.pop())
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            fields = (folder / "stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
            pages += int(fields[21])
            for thread in (folder / "task").iterdir():
                pending += (thread / "children").read_text().split()
    return ticks / os.sysconf("SC_CLK_TCK"), pages * resource.getpagesize()
