"""The protocol over gRPC."""

import re
import ssl
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import grpc

from dramaturg._errors import LinkError, RefusedError
from dramaturg._session import SILENCE_TIMEOUT
from dramaturg.v1.client_pb2 import ConnectRequest, ConnectResponse
from dramaturg.v1.pose_pb2 import PoseFrame
from dramaturg.v1.story_pb2 import WatchPosesRequest, WatchPosesResponse

# Seconds. A show speaks twice a second, and by now its standby has taken over.
STANDBY_SILENCE = 1.2
SERVICE = "/dramaturg.v1.StoryService"
OPTIONS = [
    # Otherwise a new channel inherits an old one's wait between attempts, which grows to minutes.
    ("grpc.use_local_subchannel_pool", 1),
    # A show is on the venue's own network, not beyond its web proxy.
    ("grpc.enable_http_proxy", 0),
]
# A wrong token, one that allows too little, or no TLS where it is needed.
FORBIDDEN = (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED)


def credentials(token: str | None) -> tuple[tuple[str, str], ...]:
    if token and not (token.isascii() and token.isprintable()):
        raise ValueError("a token is printable ASCII")
    return (("authorization", f"Bearer {token}"),) if token else ()


def split(addresses: str) -> list[str]:
    """Those of an engine and its standbys."""
    each = [address.strip() for address in addresses.split(",")]
    if not all(re.fullmatch(r"(https?://)?[^/\s]+", address) for address in each):
        raise ValueError("over gRPC, a show's address is HOST:PORT or https://HOST:PORT")
    return each


def secure(address: str) -> tuple[str, grpc.ChannelCredentials | None]:
    """`HOST:PORT`, and for an `https://` address, whom to trust: as Python itself does."""
    if not address.startswith("https://"):
        return address.removeprefix("http://"), None
    trusted = ssl.get_default_verify_paths().cafile
    roots = Path(trusted).read_bytes() if trusted else None
    return address.removeprefix("https://"), grpc.ssl_channel_credentials(roots)


class Grpc:
    is_lossy = False

    def __init__(self, addresses: str, token: str | None) -> None:
        self.place = addresses
        self._addresses = split(addresses)
        # Which of them is being tried, and how many links have broken since the last welcome.
        self._turn = self._broken = 0
        self.silence = SILENCE_TIMEOUT if len(self._addresses) == 1 else STANDBY_SILENCE
        self._metadata = credentials(token)

    async def link(
        self, requests: AsyncIterator[ConnectRequest]
    ) -> AsyncGenerator[ConnectResponse, None]:
        async with self._channel() as channel:
            connect = channel.stream_stream(
                f"{SERVICE}/Connect", ConnectRequest.SerializeToString, ConnectResponse.FromString
            )
            async for response in connect(requests, metadata=self._metadata):
                if response.HasField("welcome"):
                    self._broken = 0
                yield response

    def move_on(self) -> bool:
        self._turn = (self._turn + 1) % len(self._addresses)
        self._broken += 1
        return self._broken % len(self._addresses) > 0

    async def poses(self, group: str) -> AsyncGenerator[PoseFrame, None]:
        async with self._channel() as channel:
            watch = channel.unary_stream(
                f"{SERVICE}/WatchPoses",
                WatchPosesRequest.SerializeToString,
                WatchPosesResponse.FromString,
            )
            async for response in watch(WatchPosesRequest(group=group), metadata=self._metadata):
                yield response.frame

    @asynccontextmanager
    async def _channel(self) -> AsyncIterator[grpc.aio.Channel]:
        address = self._addresses[self._turn]
        target, tls = secure(address)
        try:
            async with (
                grpc.aio.secure_channel(target, tls, OPTIONS)
                if tls
                else grpc.aio.insecure_channel(target, OPTIONS)
            ) as channel:
                yield channel
        except grpc.aio.AioRpcError as error:
            if error.code() in FORBIDDEN:
                raise RefusedError(f"the show at {address} says: {error.details()}") from None
            raise LinkError(error.details()) from None
