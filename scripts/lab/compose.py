"""A copy of the lab, apart from any that its user has running."""

import json
import os
import re
import secrets
import shutil
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from lab.images import output
from rig import ROOT, until

T = TypeVar("T")

SERVICES = {
    "story": 7700,
    "standby": 7700,
    "console": 7700,
    "bridge": 9100,
    "ape": 7700,
    "planner": 7700,
    "mediator": 7700,
    "causal": 7700,
    "qualitative": 7700,
    "nats": 4222,
    "jaeger": 16686,
    "prometheus": 9090,
}


def eventually(condition: Callable[[], T | None], what: str) -> T:
    """As `until`, for a condition that is costly to ask about."""

    def paced() -> T | None:
        if not (result := condition()):
            time.sleep(0.25)
        return result

    return until(paced, what)


class Container:
    """What Docker said about one, at one moment."""

    def __init__(self, facts: dict[str, Any], token: str, authority: Path | None) -> None:
        self.facts, self._token, self._authority = facts, token, authority
        self.id: str = facts["Id"]
        self.service: str = facts["Config"]["Labels"]["com.docker.compose.service"]
        self.is_healthy: bool = facts["State"].get("Health", {}).get("Status") == "healthy"
        self.ports: dict[str, Any] = facts["NetworkSettings"]["Ports"] or {}

    def address(self) -> str:
        protocol = "udp" if self.service == "bridge" else "tcp"
        [published] = self.ports[f"{SERVICES[self.service]}/{protocol}"]
        return f"{published['HostIp']}:{published['HostPort']}"

    def get(self, path: str) -> str:
        headers = {"Authorization": f"Bearer {self._token}"}
        is_secure = self._authority and self.service not in ("jaeger", "prometheus")
        url = f"{'https' if is_secure else 'http'}://{self.address()}{path}"
        trust = HTTPSHandler(context=ssl.create_default_context(cafile=self._authority))
        opener = build_opener(ProxyHandler({}), trust)
        with opener.open(Request(url, headers=headers), timeout=30) as page:
            return str(page.read().decode())

    def gauge(self, name: str) -> float:
        return sum(map(float, re.findall(rf"^dramaturg_{name} (.+)$", self.get("/metrics"), re.M)))

    def successes(self, metric: str) -> int:
        """How many of the calls or the requests that it counts have gone well."""
        pattern = rf'^dramaturg_{metric}_total{{.*outcome="ok".*}} (\d+)$'
        return sum(map(int, re.findall(pattern, self.get("/metrics"), re.M)))


class Lab:
    """Its ports are any that are free, and it leaves nothing behind."""

    def __init__(self, variables: Mapping[str, str], *, has_standby: bool = False) -> None:
        self._project = f"dramaturg-{secrets.token_hex(4)}"
        self._folder = tempfile.TemporaryDirectory()
        ports = {f"{service.upper()}_PORT": "0" for service in SERVICES}
        own = {"DRAMATURG_TOKEN": secrets.token_hex(), "SHOW": "", "APE_CPUS": "", "LIGHTS": ""}
        self._files = ["--file", "docker-compose.yml"]
        self.authority: Path | None = None
        if has_standby:
            made = Path(self._folder.name, "secrets")
            subprocess.run([ROOT / "deploy/make-secrets", made], check=True, capture_output=True)
            own |= dict(line.split("=", 1) for line in (made / "env").read_text().splitlines())
            self._files += ["--file", "docker-compose.standby.yml"]
            self.authority = made / "tls" / "ca.pem"
        self.variables = {**os.environ, **ports, **own, **variables}

    def compose(self, *arguments: str) -> str:
        tool = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
        command = [*tool, "--project-name", self._project, *self._files, *arguments]
        done = subprocess.run(
            command, cwd=ROOT, env=self.variables, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def containers(self, service: str | None = None) -> list[Container]:
        label = f"--filter=label=com.docker.compose.project={self._project}"
        ids = output("docker", "ps", "--all", "--quiet", label).split()
        facts, token = (
            json.loads(output("docker", "inspect", *ids)),
            self.variables["DRAMATURG_TOKEN"],
        )
        every = (Container(it, token, self.authority) for it in facts)
        return [container for container in every if service in (None, container.service)]

    def leader(self) -> Container:
        """The only engine, or the one that leads when the other is ready to."""

        def cast() -> Container | None:
            engines = [it for it in self.containers() if it.service in ("story", "standby")]
            with suppress(OSError, KeyError):
                for one, other in zip(engines, engines[::-1], strict=True):
                    if one is other or (one.gauge("leader") and other.gauge("standby_ready")):
                        return one
            return None

        return eventually(cast, "a leader")

    def wait_until_healthy(self) -> None:
        eventually(lambda: all(it.is_healthy for it in self.containers()), "healthy containers")

    def __enter__(self) -> "Lab":
        self.compose("build")
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is not None:
            print(self.compose("logs", "--no-color", "--tail=20"), file=sys.stderr)
        self.compose("down", "--volumes", "--rmi=local")
        self._folder.cleanup()
