"""The lab as its manual uses it. Each step raises if it fails, and otherwise says what it saw."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlencode

from lab.compose import Lab, eventually
from lab.images import output


def run(images: Mapping[str, str]) -> Iterator[str]:
    with Lab(images) as lab:
        yield start_backwards(lab)
        for step in (change_show, is_closed, is_traced, scale_up, is_scraped, scale_down):
            yield step(lab)


def start(lab: Lab) -> None:
    lab.compose("up", "--detach")
    lab.wait_until_healthy()
    [story] = lab.containers("story")
    eventually(lambda: story.successes("requests"), "an APE to answer the show")


def start_backwards(lab: Lab) -> str:
    lab.compose("up", "--detach", "--no-deps", "story", "ape")
    eventually(lambda: all(it.facts["RestartCount"] for it in lab.containers()), "a false start")
    start(lab)
    return f"started with NATS last: {len(lab.containers())} containers are healthy"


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
