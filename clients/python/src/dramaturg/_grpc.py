"""The protocol over gRPC."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

import grpc

from dramaturg._errors import LinkError, RefusedError
from dramaturg.v1.client_pb2 import ConnectRequest, ConnectResponse
from dramaturg.v1.pose_pb2 import PoseFrame
from dramaturg.v1.story_pb2 import WatchPosesRequest, WatchPosesResponse

SERVICE = "/dramaturg.v1.StoryService"
OPTIONS = [
    # Otherwise a new channel inherits an old one's wait between attempts, which grows to minutes.
    ("grpc.use_local_subchannel_pool", 1),
    # A show is on the venue's own network, not beyond its web proxy.
    ("grpc.enable_http_proxy", 0),
]


def credentials(token: str | None) -> tuple[tuple[str, str], ...]:
    if token and not (token.isascii() and token.isprintable()):
        raise ValueError("a token is printable ASCII")
    return (("authorization", f"Bearer {token}"),) if token else ()


class Grpc:
    is_lossy = False

    def __init__(self, address: str, token: str | None) -> None:
        self.place = address
        self._metadata = credentials(token)

    async def link(
        self, requests: AsyncIterator[ConnectRequest]
    ) -> AsyncGenerator[ConnectResponse, None]:
        async with self._channel() as channel:
            connect = channel.stream_stream(
                f"{SERVICE}/Connect", ConnectRequest.SerializeToString, ConnectResponse.FromString
            )
            async for response in connect(requests, metadata=self._metadata):
                yield response

    async def poses(self) -> AsyncGenerator[PoseFrame, None]:
        async with self._channel() as channel:
            watch = channel.unary_stream(
                f"{SERVICE}/WatchPoses",
                WatchPosesRequest.SerializeToString,
                WatchPosesResponse.FromString,
            )
            async for response in watch(WatchPosesRequest(), metadata=self._metadata):
                yield response.frame

    @asynccontextmanager
    async def _channel(self) -> AsyncIterator[grpc.aio.Channel]:
        try:
            async with grpc.aio.insecure_channel(self.place, OPTIONS) as channel:
                yield channel
        except grpc.aio.AioRpcError as error:
            if error.code() == grpc.StatusCode.UNAUTHENTICATED:
                raise RefusedError(f"the show at {self.place} needs its token") from None
            raise LinkError(error.details()) from None
