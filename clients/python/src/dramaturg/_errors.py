"""What can go wrong."""

import logging

log = logging.getLogger("dramaturg")


class DramaturgError(Exception):
    """The base of this package's errors."""


class RefusedError(DramaturgError):
    """The show will not take an input, or this client. Trying again will not help."""


class DisconnectedError(DramaturgError):
    """The show was not reached in time, or the client's time with it is over."""


class BacklogError(DramaturgError):
    """Too many inputs are waiting for the show to acknowledge them. This one was not taken."""


class LinkError(Exception):
    """A link has broken, and another may work. It never reaches the caller."""
