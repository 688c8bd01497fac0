"""Clients that misbehave, each a process of its own. The library would not, so they do without."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from dramaturg.v1.client_pb2 import ConnectRequest, ConnectResponse, Hello, Input, Signal
from dramaturg.v1.story_pb2 import ReadStateRequest, ReadStateResponse
from rig import PATIENCE

SERVICE = "/dramaturg.v1.StoryService"
# Seconds. One that has lost its parent does not stay for ever.
LIFETIME = 300


@contextmanager
def joined(address: str) -> Iterator[None]:
    """While the block runs, the show has a slow, a dead and a flooding client."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", __name__, address, habit],
            stdout=subprocess.PIPE,
            env=environment,
        )
        for habit in ("slow", "dead", "flooding")
    ]
    try:
        for process in processes:
            if process.stdout is None or not process.stdout.readline():
                raise RuntimeError(f"{process.args!r} could not join")
        yield
    finally:
        for process in processes:
            process.kill()
            process.communicate()


def effect(address: str) -> tuple[int, int]:
    """How many of the flood's signals the show has acted on, and how many ticks it has lost."""
    with grpc.insecure_channel(address) as channel:
        read = channel.unary_unary(
            f"{SERVICE}/ReadState", ReadStateRequest.SerializeToString, ReadStateResponse.FromString
        )
        state = read(ReadStateRequest(agents=["Porter"]), timeout=PATIENCE)
        return int(state.agents[0].variables["shouts"].number), state.status.slipped_ticks


def _misbehave(address: str, habit: str) -> None:
    deadline = time.monotonic() + LIFETIME

    def requests() -> Iterator[ConnectRequest]:
        yield ConnectRequest(hello=Hello(name=habit, kinds=["bulk"]))
        shout = ConnectRequest(input=Input(signal=Signal(to="Porter", name="SHOUT")))
        while habit == "flooding" and time.monotonic() < deadline:
            yield shout
        threading.Event().wait(LIFETIME)

    with grpc.insecure_channel(address) as channel:
        connect = channel.stream_stream(
            f"{SERVICE}/Connect", ConnectRequest.SerializeToString, ConnectResponse.FromString
        )
        for response in connect(requests(), timeout=LIFETIME):
            if response.HasField("welcome"):
                print("joined", flush=True)
            if habit == "dead":
                # Its connection stays open, as that of a machine that has lost power does.
                signal.raise_signal(signal.SIGSTOP)
            if habit == "slow":
                time.sleep(1)


if __name__ == "__main__":
    _misbehave(*sys.argv[1:])
