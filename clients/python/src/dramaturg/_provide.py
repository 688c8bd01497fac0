"""Offering a service for scripts to call."""

import itertools
import os
import queue
import time
from collections.abc import Callable

import grpc

from dramaturg._client import DEFAULT_ADDRESS
from dramaturg._errors import RefusedError, log
from dramaturg._grpc import FORBIDDEN, OPTIONS, SERVICE, credentials, secure, split
from dramaturg._values import Value, decode, encode
from dramaturg.v1.call_pb2 import (
    Answer,
    CallRequest,
    CallResponse,
    Offer,
    ProvideRequest,
    ProvideResponse,
)

_RETRY_SECONDS = 0.25
# A message has at most 1 MiB, and an answer's number takes a few bytes of that.
_MAX_ANSWER_BYTES = (1 << 20) - 64
_FINAL = (*FORBIDDEN, grpc.StatusCode.INVALID_ARGUMENT)
# A provider speaks only when it is called, so without pings it would wait for ever on a show whose
# machine has lost its power. gRPC's versions differ in which of the two timeouts they heed.
_OPTIONS = [
    *OPTIONS,
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 3000),
    ("grpc.http2.ping_timeout_ms", 3000),
    ("grpc.http2.max_pings_without_data", 0),
]


def provide(
    service: str,
    handler: Callable[..., Value],
    address: str | None = None,
    *,
    token: str | None = None,
    description: str = "",
    parameters: str = "",
) -> None:
    """Answers scripts' `<request service="…">`, for ever. It reconnects by itself.

    Args:
        service: Its name: ASCII letters, digits, `-` and `_`.
        handler: Takes a request's arguments and returns the answer, one call at a time. If it
            raises an exception, the script is told `'failed'` and the exception's text. A slow
            call may also be sent to another provider, so it must be safe to repeat.
        address: As for `connect`, but not on NATS.
        token: The show's token, by default `DRAMATURG_TOKEN`.
        description: What it does, for `dramaturg services`.
        parameters: What it takes, likewise.

    Raises:
        RefusedError: The show will not have this offer, as when its token is wrong.
    """
    addresses = split(address or os.environ.get("DRAMATURG_CONNECT") or DEFAULT_ADDRESS)
    metadata = credentials(token or os.environ.get("DRAMATURG_TOKEN"))
    offer = Offer(name=service, description=description, parameters=parameters)
    for place in itertools.cycle(addresses):
        target, tls = secure(place)
        outbox: queue.SimpleQueue[ProvideRequest | None] = queue.SimpleQueue()
        outbox.put(ProvideRequest(offer=offer))
        try:
            with (
                grpc.secure_channel(target, tls, _OPTIONS)
                if tls
                else grpc.insecure_channel(target, _OPTIONS)
            ) as channel:
                stream = channel.stream_stream(
                    f"{SERVICE}/Provide",
                    ProvideRequest.SerializeToString,
                    ProvideResponse.FromString,
                )
                for call in stream(iter(outbox.get, None), metadata=metadata):
                    if call.number:
                        outbox.put(ProvideRequest(answer=_answer(call, handler)))
        except grpc.RpcError as error:
            if error.code() in _FINAL:
                raise RefusedError(f"the show at {place} says: {error.details()}") from None
            log.debug("cannot offer %s at %s: %s", service, place, error.details())
        finally:
            outbox.put(None)
        time.sleep(_RETRY_SECONDS)


def _answer(call: ProvideResponse, handler: Callable[..., Value]) -> Answer:
    try:
        value = handler(*map(decode, CallRequest.FromString(call.payload).args))
        payload = CallResponse(value=encode(value)).SerializeToString()
    except Exception as error:
        log.debug("a handler has failed", exc_info=True)
        return Answer(number=call.number, failure=(str(error) or type(error).__name__)[:2048])
    if len(payload) > _MAX_ANSWER_BYTES:
        return Answer(number=call.number, failure="the answer is over the limit of 1 MiB")
    return Answer(number=call.number, payload=payload)
