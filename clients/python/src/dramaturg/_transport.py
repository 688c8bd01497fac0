"""What carries the protocol."""

from collections.abc import AsyncGenerator, AsyncIterator
from typing import Protocol

from dramaturg.v1.client_pb2 import ConnectRequest, ConnectResponse
from dramaturg.v1.pose_pb2 import PoseFrame


class Transport(Protocol):
    """Each stream has a connection of its own, and raises `LinkError` when that breaks, or
    `RefusedError` when another would do no better."""

    is_lossy: bool
    silence: float
    """Seconds of silence after which a link is dead."""
    place: str
    """Where the show is, for messages. It has no credentials in it."""

    def link(
        self, requests: AsyncIterator[ConnectRequest]
    ) -> AsyncGenerator[ConnectResponse, None]:
        """Sends the requests, and gives the responses. It ends soon after the requests do."""

    def move_on(self) -> bool:
        """After a link has broken. Says whether the next is worth opening at once."""

    def poses(self, group: str) -> AsyncGenerator[PoseFrame, None]: ...
