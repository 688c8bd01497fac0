"""The lab as its manual uses it. Each step raises if it fails, and otherwise says what it saw."""

import json
import re
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from lab.compose import Lab, eventually
from lab.images import output
from rig import ROOT

# Waits for a frame of sACN in which the beacon's red is full.
SEE_BEACON = """
import socket, time
node, deadline = socket.socket(type=socket.SOCK_DGRAM), time.monotonic() + 60
node.bind(("127.0.0.1", 5568))
node.settimeout(60)
while node.recv(999)[127] != 255:
    assert time.monotonic() < deadline, "the beacon is dark"
"""


def run(images: Mapping[str, str]) -> Iterator[str]:
    with Lab(images) as lab:
        yield start_backwards(lab)
        for step in (
            door_to_light,
            change_show,
            is_closed,
            is_traced,
            scale_up,
            is_scraped,
            scale_down,
        ):
            yield step(lab)


def run_with_standby(images: Mapping[str, str]) -> Iterator[str]:
    with Lab(images, has_standby=True) as lab:
        start(lab)
        for step in (is_closed, is_secret, takes_over, door_to_light, is_watched, stops_in_order):
            yield step(lab)


def start(lab: Lab) -> None:
    lab.compose("up", "--detach")
    lab.wait_until_healthy()
    story = lab.leader()
    eventually(lambda: story.successes("requests"), "an APE to answer the show")


def start_backwards(lab: Lab) -> str:
    lab.compose("up", "--detach", "--no-deps", "story", "ape")
    eventually(lambda: lab.compose("logs").count("waiting for the bus") == 2, "both to wait")
    start(lab)
    return f"started with NATS last: {len(lab.containers())} containers are healthy"


def door_to_light(lab: Lab) -> str:
    [bridge], [jaeger] = lab.containers("bridge"), lab.containers("jaeger")
    [causal] = lab.containers("causal")
    # The beacon is on the bridge's own loopback.
    beacon = ["docker", "run", "--rm", f"--network=container:{bridge.id}"]
    beacon += [f"--entrypoint={Path(sys.executable).resolve()}", lab.variables["JAEGER_IMAGE"]]
    wanted = {
        ("bridge", "sensor"),
        ("story", "input PUSH"),
        ("story", "signal BREACH"),
        ("mediator", "serve mediator"),
        ("mediator", "plan"),
        ("ape", "serve los"),
        ("story", "command sfx"),
        ("bridge", "device"),
    }

    def spans() -> list[tuple[str, str]] | None:
        query = urlencode({"service": "dramaturg-bridge", "operation": "sensor"})
        for trace in json.loads(jaeger.get(f"/api/traces?{query}"))["data"] or ():
            found = [
                (
                    trace["processes"][it["processID"]]["serviceName"].split("-")[1],
                    it["operationName"],
                )
                for it in sorted(trace["spans"], key=lambda span: span["startTime"])
            ]
            if wanted <= set(found):
                return [span for span in dict.fromkeys(found) if span in wanted]
        return None

    # Left alone, the exercise opens the door itself. It begins again for someone at the stage.
    [mediator] = lab.containers("mediator")
    planned = mediator.successes("calls")

    def has_begun() -> bool:
        output("docker", "exec", causal.id, "dramaturg", "send", "Exercise", "ONLINE", "stage")
        return mediator.successes("calls") > planned

    eventually(has_begun, "a new plan")
    open_door(lab)
    output(*beacon, "-c", SEE_BEACON)
    line = ", ".join(f"{name} ({service})" for service, name in eventually(spans, "the trace"))
    bullet = ["Plate", "BULLET", "19000 1300 5600", "1 0 0", "0 1 0"]
    output("docker", "exec", causal.id, "dramaturg", "send", *bullet)
    eventually(lambda: causal.successes("calls"), "the causal engine to judge a bullet")
    return f"a packet opened the door and sACN lit the beacon, in one trace: {line}"


def open_door(lab: Lab) -> None:
    [bridge] = lab.containers("bridge")
    host, port = bridge.address().split(":")
    with socket.socket(type=socket.SOCK_DGRAM) as sensor:
        sensor.sendto(b"/door\0\0\0,\0\0\0", (host, int(port)))


def is_secret(lab: Lab) -> str:
    story = lab.leader()
    password, bus = lab.variables["NATS_PASSWORD"], "tls://nats:4222"
    for flags, variable, why in (
        (["--bus", bus], "A=", "refused us"),
        (
            ["--bus", bus.replace("//", f"//dramaturg:{password}@")],
            "SSL_CERT_FILE=/dev/null",
            "no secure link",
        ),
        (["--connect", "story:7700"], "A=", "needs TLS"),
        (["--connect", "https://story:7700"], "DRAMATURG_TOKEN=lab", "needs its token"),
    ):
        command = ["docker", "exec", "--env", variable, story.id, "dramaturg", "send", *flags]
        done = subprocess.run(
            [*command, "Trainee", "FIRE"], capture_output=True, text=True, check=False
        )
        assert (done.returncode, why in done.stderr) == (2, True), done.stderr
    return "NATS and gRPC turn away a caller that lacks TLS or the secret"


def takes_over(lab: Lab) -> str:
    leader, [node], [ape] = lab.leader(), lab.containers("nats2"), lab.containers("ape")
    output("docker", "kill", leader.id, node.id)
    both = "https://story:7700,https://standby:7700"
    send = ["dramaturg", "send", "--connect", both, "--timeout=60", "Trainee", "LANGUAGE", "de"]
    output("docker", "exec", ape.id, *send)
    output("docker", "start", leader.id, node.id)
    lab.wait_until_healthy()
    assert lab.leader().id != leader.id
    return f"{leader.service} and a NATS server were killed, and the other engine went on"


def is_watched(lab: Lab) -> str:
    [prometheus] = lab.containers("prometheus")

    def series(query: str) -> int:
        page = prometheus.get(f"/api/v1/query?{urlencode({'query': query})}")
        return len(json.loads(page)["data"]["result"])

    eventually(lambda: series('up{job="story"} == 1') == 2, "Prometheus to scrape both engines")
    rules = (ROOT / "deploy" / "prometheus" / "alerts.yml").read_text()
    for name in set(re.findall(r"dramaturg_\w+", rules)):
        eventually(partial(series, name), f"{name}, which a rule reads")
    # The exercise has a tracker, and the lab has none.
    eventually(lambda: series("ALERTS"), "an alert")
    return "Prometheus scrapes both engines over TLS, has all that its rules read, and alerts"


def stops_in_order(lab: Lab) -> str:
    leader = lab.leader()
    lab.compose("stop")
    ours = [it for it in lab.containers() if it.facts["Path"] == "dramaturg"]
    assert {it.facts["State"]["ExitCode"] for it in ours} == {0}
    assert "stopped before tick" in lab.compose("logs", leader.service)
    return f"`stop` gave the show its last ticks, and all {len(ours)} services ended with 0"


def change_show(lab: Lab) -> str:
    lab.variables["SHOW"] = str(Path(__file__).with_name("volleys"))
    start(lab)
    [console] = lab.containers("console")
    assert json.loads(console.get("/v1/console/frame"))["status"]["phase"] == "running"
    assert "Dramaturg" in console.get("/console/")
    return "with another SHOW, the same APE answers about another scene, and the console follows"


def is_closed(lab: Lab) -> str:
    for container in lab.containers():
        processes = output("docker", "top", container.id, "-o", "uid,pid").splitlines()[1:]
        users = {process.split()[0] for process in processes}
        assert users, f"nothing runs in {container.service}"
        assert "0" not in users, f"{container.service} runs as root"
        hosts = {it["HostIp"] for published in container.ports.values() for it in published or ()}
        assert hosts <= {"127.0.0.1"}, f"{container.service} is published on {hosts}"
    return "nothing runs as root, and every port is on loopback"


def is_traced(lab: Lab) -> str:
    [story], [jaeger] = lab.containers("story"), lab.containers("jaeger")
    send = ["dramaturg", "send", "--connect=127.0.0.1:7700", "Trainee", "FIRE"]

    def spans() -> list[str] | None:
        # Spans may be dropped on a busy machine, so one shot is not enough.
        output("docker", "exec", story.id, *send)
        query = urlencode({"service": "dramaturg-story", "tags": '{"to": "Trainee"}'})
        for trace in json.loads(jaeger.get(f"/api/traces?{query}"))["data"] or ():
            ordered = sorted(trace["spans"], key=lambda span: span["startTime"])
            names = [span["operationName"] for span in ordered]
            if all(part in " ".join(names) for part in ("FIRE", "serve trajectory", "STRUCK")):
                return names
        return None

    return f"Jaeger has the trace of a shot: {', '.join(eventually(spans, 'the trace'))}"


def scale_up(lab: Lab) -> str:
    lab.compose("up", "--detach", "--scale", "ape=4")
    lab.wait_until_healthy()
    apes = lab.containers("ape")
    assert len(apes) == 4, apes
    before = [ape.successes("calls") for ape in apes]

    def answered() -> list[int] | None:
        since = [ape.successes("calls") - n for ape, n in zip(apes, before, strict=True)]
        return since if sum(since) >= 400 else None

    calls = eventually(answered, "400 calls")
    assert min(calls) >= sum(calls) / 20, f"the APEs' shares are {calls}"
    return f"with --scale ape=4, the next calls were shared {calls}"


def is_scraped(lab: Lab) -> str:
    [prometheus] = lab.containers("prometheus")

    def has(query: str, series: int) -> bool:
        page = prometheus.get(f"/api/v1/query?{urlencode({'query': query})}")
        return len(json.loads(page)["data"]["result"]) == series

    calls = 'sum by (instance) (dramaturg_calls_total{job="ape"})'
    eventually(lambda: has(calls, 4), "Prometheus to scrape four APEs")
    ticks = 'dramaturg_tick_seconds_count{job="story"}'
    eventually(lambda: has(ticks, 1), "Prometheus to scrape the show")
    return "Prometheus scrapes the story engine and every APE"


def scale_down(lab: Lab) -> str:
    [story], apes = lab.containers("story"), lab.containers("ape")
    # Compose removes a container as soon as it has ended, and its exit status with it.
    waits = {
        ape.id: subprocess.Popen(["docker", "wait", ape.id], stdout=subprocess.PIPE, text=True)
        for ape in apes
    }
    try:
        lab.compose("up", "--detach", "--scale", "ape=1")
        [left] = lab.containers("ape")
        gone = [wait for ape, wait in waits.items() if ape != left.id]
        statuses = [wait.communicate(timeout=30)[0].strip() for wait in gone]
    finally:
        for wait in waits.values():
            wait.kill()
            wait.communicate()
    assert statuses == ["0"] * 3, f"the APEs that left ended with {statuses}"
    enough = story.successes("requests") + 100
    eventually(lambda: story.successes("requests") >= enough, "the next volleys")
    return "with --scale ape=1, three APEs drained and the show lost no request"
