"""A copy of the lab, apart from any that its user has running."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.request import ProxyHandler, Request, build_opener

from lab.images import output
from rig import ROOT, until

T = TypeVar("T")

SERVICES = {
    "story": 7700,
    "console": 7700,
    "ape": 7700,
    "planner": 7700,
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

    def __init__(self, facts: dict[str, Any], token: str) -> None:
        self.facts, self._token = facts, token
        self.id: str = facts["Id"]
        self.service: str = facts["Config"]["Labels"]["com.docker.compose.service"]
        self.is_healthy: bool = facts["State"].get("Health", {}).get("Status") == "healthy"
        self.ports: dict[str, Any] = facts["NetworkSettings"]["Ports"] or {}

    def address(self) -> str:
        [published] = self.ports[f"{SERVICES[self.service]}/tcp"]
        return f"{published['HostIp']}:{published['HostPort']}"

    def get(self, path: str) -> str:
        headers = {"Authorization": f"Bearer {self._token}"}
        request = Request(f"http://{self.address()}{path}", headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=30) as page:
            return str(page.read().decode())

    def successes(self, metric: str) -> int:
        """How many of the calls or the requests that it counts have gone well."""
        pattern = rf'^dramaturg_{metric}_total{{.*outcome="ok".*}} (\d+)$'
        return sum(map(int, re.findall(pattern, self.get("/metrics"), re.M)))


class Lab:
    """Its ports are any that are free, and it leaves nothing behind."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._project, self._token = f"dramaturg-{secrets.token_hex(4)}", secrets.token_hex()
        ports = {f"{service.upper()}_PORT": "0" for service in SERVICES}
        own = {"DRAMATURG_TOKEN": self._token, "SHOW": "", "APE_CPUS": ""}
        self.variables = {**os.environ, **ports, **own, **variables}

    def compose(self, *arguments: str) -> str:
        tool = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
        command = [*tool, "--project-name", self._project, *arguments]
        done = subprocess.run(
            command, cwd=ROOT, env=self.variables, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def containers(self, service: str | None = None) -> list[Container]:
        label = f"--filter=label=com.docker.compose.project={self._project}"
        ids = output("docker", "ps", "--all", "--quiet", label).split()
        every = (Container(it, self._token) for it in json.loads(output("docker", "inspect", *ids)))
        return [container for container in every if service in (None, container.service)]

    def wait_until_healthy(self) -> None:
        eventually(lambda: all(it.is_healthy for it in self.containers()), "healthy containers")

    def __enter__(self) -> "Lab":
        self.compose("build")
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure is not None:
            print(self.compose("logs", "--no-color", "--tail=20"), file=sys.stderr)
        self.compose("down", "--volumes", "--rmi=local")
