from contextlib import ExitStack
from dataclasses import dataclass

import pytest

import dramaturg
from rig import PATIENCE, ROOT, Broker, Relay, Show

REHEARSAL = ROOT / "clients" / "rehearsal.xml"


@dataclass
class Venue:
    """The rehearsal, and a network to it that can be cut."""

    show: Show
    network: Relay
    where: dict
    stack: ExitStack

    def join(self, name="dome", **options):
        """A client that has had the show's one <init> command, if that is for it."""
        client = dramaturg.connect(name, timeout=PATIENCE, **self.where, **options)
        self.stack.callback(client.close, timeout=0)
        if "gfx" in options.get("kinds", ["gfx"]):
            made = client.receive(PATIENCE)
            assert made.text == "make Echo"
            made.finish()
        return client


@pytest.fixture(params=["grpc", "nats"])
def venue(request, tmp_path):
    with ExitStack() as stack:
        if request.param == "grpc":
            show = stack.enter_context(Show(tmp_path, REHEARSAL))
            network = stack.enter_context(Relay(show.port))
            where = {"address": network.address}
        else:
            broker = stack.enter_context(Broker(tmp_path))
            show = stack.enter_context(Show(tmp_path, REHEARSAL, "--bus", broker.url))
            network = stack.enter_context(Relay(broker.port))
            where = {"address": f"nats://{network.address}", "show": "Rehearsal №1. *"}
        yield Venue(show, network, where, stack)
