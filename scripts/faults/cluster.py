"""NATS servers that sync each write: one alone, or a cluster."""

import json
import urllib.error
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from rig import ROOT, Broker, free_port, until


class Node(Broker):
    def __init__(self, folder: Path, name: str, route: int, routes: list[int]) -> None:
        self.name, self._monitor = name, free_port()
        (folder / "jetstream").mkdir(parents=True, exist_ok=True)
        # The store of scenes sets more aside than a drill's small disk has.
        config = (ROOT / "deploy" / "nats" / "durable.conf").read_text()
        config = config.replace("jetstream {", "jetstream {\n  max_file_store: 4GB")
        flags = ["--config", str(folder / "nats.conf"), "--name", name]
        flags += ["--http_port", str(self._monitor)]
        if len(routes) > 1:
            peers = json.dumps([f"nats://127.0.0.1:{port}" for port in routes if port != route])
            # As in deploy/nats/cluster.conf. Advertising would tell clients the way round a relay.
            config += f'cluster {{ name: drill, listen: "127.0.0.1:{route}", routes: {peers},'
            config += " no_advertise: true, pool_size: -1 }\n"
        (folder / "nats.conf").write_text(config)
        super().__init__(folder, *flags)

    def ask(self, path: str) -> dict[str, Any] | None:
        """One of its monitoring pages, or None if that is not to be had."""
        url = f"http://127.0.0.1:{self._monitor}{path}"
        with suppress(OSError, ValueError):
            try:
                page = urllib.request.urlopen(url, timeout=5)
            except urllib.error.HTTPError as refusal:
                page = refusal
            with page:
                return dict(json.load(page))
        return None

    def is_in_step(self) -> bool:
        """A reader of a checkpoint that was cut short can leave a consumer behind, of which NATS
        2.10 then complains for ever."""
        health = self.ask("/healthz?details=true") or {}
        kinds = {error.get("type") for error in health.get("errors", ())}
        return health.get("status") == "ok" or kinds == {"CONSUMER"}

    def leads_journal(self) -> bool:
        accounts = (self.ask("/jsz?streams=true") or {}).get("account_details", ())
        streams = (stream for account in accounts for stream in account.get("stream_detail", ()))
        return any(
            "journal" in it["name"] and it.get("cluster", {}).get("leader") == self.name
            for it in streams
        )


def start(stack: ExitStack, folders: list[Path]) -> list[Node]:
    """A node in each folder."""
    routes = [free_port() for _ in folders]
    nodes = [
        stack.enter_context(Node(folder, folder.name, route, routes))
        for folder, route in zip(folders, routes, strict=True)
    ]
    wait_until_whole(nodes)
    return nodes


def wait_until_whole(nodes: list[Node]) -> None:
    until(lambda: all(node.is_in_step() for node in nodes), "the brokers to be in step", 0.1)
