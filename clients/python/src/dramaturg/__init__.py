"""A client for shows that run on Dramaturg.

    with dramaturg.connect("dome") as client:
        client.send("Rover", "DIVE", 3)
        for command in client:
            print(command.agent, command.words)

A client gets each of its commands once and in order, and the show acts on each of its inputs once
and in order, however often the link breaks. The network is served by a background thread, so
the caller may block, and may use a client from any thread.
"""

from dramaturg._client import Client, connect
from dramaturg._errors import BacklogError, DisconnectedError, DramaturgError, RefusedError
from dramaturg._poses import Pose
from dramaturg._provide import provide
from dramaturg._schedule import Command
from dramaturg._values import Value, Vector

__all__ = [
    "BacklogError",
    "Client",
    "Command",
    "DisconnectedError",
    "DramaturgError",
    "Pose",
    "RefusedError",
    "Value",
    "Vector",
    "connect",
    "provide",
]
