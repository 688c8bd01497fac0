"""APEs as processes: on a real broker, under `grpcurl`, and beside services written in Python."""

import asyncio
import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import nats
import nats.micro
import pytest

import dramaturg
from dramaturg.v1 import ape_pb2
from rig import PATIENCE, ROOT, Broker, Replica, Show, binary, environment, metric, until

PAGE = (ROOT / "docs" / "scenes.md").read_text("utf-8")
BLOCKS = dict(reversed(re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.M | re.S)))

ASKER = """<show name="Asker">
  <scene file="room.obj" units="m"/>
  <agent name="Guide">
    <var name="location" value="2000 0 2000"/>
    <body radius="250" height="1800"/>
    <action signal="WALK"><path reply="GOT" to="8000 0 2000" timeout="60"/></action>
    <action signal="LOOK"><los reply="GOT" to="8000 900 2000" timeout="60"/></action>
    <action signal="TIDE" params="hours">
      <request service="tide" reply="GOT" args="'Oslo', hours" timeout="60"/>
    </action>
    <action signal="HAS" params="name">
      <gfxcommand hold="n">has {= %hasService(name)}</gfxcommand>
    </action>
    <action signal="GOT" params="status, answer">
      <gfxcommand hold="n">{@status} {= %json(answer)}</gfxcommand>
    </action>
  </agent>
</show>"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "room.obj").write_text(BLOCKS["obj"])
    (tmp_path / "show.xml").write_text(ASKER)
    return tmp_path / "show.xml"


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as broker:
        yield broker


@pytest.fixture
def lab(tmp_path, script, broker):
    """A show on the broker, a client of it, and a way to start APEs."""
    with ExitStack() as stack:
        show = stack.enter_context(Show(tmp_path, script, "--bus", broker.url))
        client = stack.enter_context(dramaturg.connect("test", show.address, timeout=PATIENCE))

        def ape(*flags):
            return stack.enter_context(Replica(tmp_path, "ape", "--bus", broker.url, *flags))

        yield show, client, ape


def ask(client, signal, *args, times=1):
    for _ in range(times):
        client.send("Guide", signal, *args)
    commands = iter(client)
    return [next(commands).words for _ in range(times)]


def wait_for(client, service, there="true"):
    until(lambda: ask(client, "HAS", service) == [("has", there)], service)


def calls(replica, service):
    return metric(replica, f'calls_total{{outcome="ok",service="{service}"}}')


def test_with_no_ape_a_script_hears_of_failure_and_a_subset_is_only_that(lab, broker):
    _, client, ape = lab
    assert ask(client, "LOOK") == [("failed", '"no service offers los"')]
    ape("--provide", "los")
    wait_for(client, "los")
    assert ask(client, "LOOK") == [("ok", '[false,"wall","Guide",[8000,900,2000]]')]
    assert ask(client, "WALK") == [("failed", '"no service offers path"')]

    command = [binary(), "services", "ape", "--json", "--bus", broker.url]
    listed = json.loads(until(lambda: subprocess.check_output(command), "a listing"))
    (endpoint,) = listed["endpoints"]
    assert (endpoint["name"], endpoint["gauges"]["outstanding"]) == ("los", 0)
    assert endpoint["requests"] >= 1
    assert "fov" in endpoint["metadata"]["parameters"]


def test_replicas_give_the_bits_that_sim_does_and_one_of_them_bakes(lab, script):
    show, client, ape = lab
    line = b'{"tick":0,"to":"Guide","signal":"WALK"}'
    command = [binary(), "sim", script, "--ticks", "2", "--input", "-"]
    expected = tuple(json.loads(subprocess.check_output(command, input=line))["words"])
    assert expected[0] == "ok"

    first = ape()
    wait_for(client, "path")
    assert ask(client, "WALK") == [expected]
    second = ape()
    answers = set()
    until(lambda: answers.update(ask(client, "WALK", times=4)) or calls(second, "path"), "a share")
    assert answers == {expected}
    assert [metric(it, "meshes_baked_total") for it in (first, second)] == [1, 0]

    assert show.stop() == 0
    assert {tuple(it["words"]) for it in show.replay() if it["words"][0] == "ok"} == {expected}


@pytest.mark.parametrize("mishap", [signal.SIGKILL, signal.SIGSTOP, signal.SIGTERM])
def test_no_request_is_lost_with_a_replica(lab, mishap):
    _, client, ape = lab
    doomed, other = ape(), ape()
    for replica in (doomed, other):
        until(lambda it=replica: ask(client, "LOOK", times=4) and calls(it, "los"), "a share")
    commands = iter(client)
    for number in range(300):
        client.send("Guide", "LOOK")
        if number == 100:
            assert next(commands).words[0] == "ok"
            doomed.process.send_signal(mishap)
    assert {next(commands).words[0] for _ in range(299)} == {"ok"}
    if mishap == signal.SIGTERM:
        assert doomed.process.wait(PATIENCE) == 0


def test_a_broker_that_has_lost_the_scene_is_given_it_again(lab, broker, tmp_path):
    _, client, ape = lab
    first = ape()
    wait_for(client, "los")
    assert ask(client, "LOOK")[0][0] == "ok"
    first.kill()
    broker.kill()
    (tmp_path / "jetstream").rename(tmp_path / "lost")
    broker.restart()
    broker.wait_until_listening()
    wait_for(client, "los", "false")
    ape()
    wait_for(client, "los")
    assert ask(client, "LOOK")[0][0] == "ok"


def test_the_manuals_python_service_answers_a_script_with_no_broker(tmp_path, script):
    with (
        Show(tmp_path, script) as show,
        dramaturg.connect("test", show.address, timeout=PATIENCE) as client,
    ):
        assert ask(client, "HAS", "path") == [("has", "true")]
        settings = {"DRAMATURG_CONNECT": show.address, "PYTHONPATH": f"{ROOT}/clients/python/src"}
        command = [sys.executable, "-c", BLOCKS["python"]]
        with subprocess.Popen(command, env=environment(tmp_path) | settings) as provider:
            try:
                wait_for(client, "tide")
                assert ask(client, "TIDE", 3) == [("ok", '"high at Oslo in 3 hours"')]
                ((status, reason),) = ask(client, "TIDE", "soon")
                assert (status, "format code" in reason) == ("failed", True)
            finally:
                provider.kill()
        wait_for(client, "tide", "false")
        assert ask(client, "TIDE", 3) == [("failed", '"no service offers tide"')]


def test_an_offer_with_a_bad_name_is_refused(tmp_path, script):
    with Show(tmp_path, script) as show, pytest.raises(dramaturg.RefusedError, match="not a valid"):
        dramaturg.provide("high.tide", str, show.address)


def test_someone_elses_ape_made_with_a_nats_library_is_used_and_checked(lab, broker):
    _, client, _ = lab

    async def look(request):
        (body,) = ape_pb2.LosRequest.FromString(request.data).space.bodies
        seen = ape_pb2.Sighting(visibility="VISIBILITY_BLOCKED", blocker=f"{body.name}'s hat")
        await request.respond(ape_pb2.LosResponse(sightings=[seen] * count).SerializeToString())

    async def serve():
        nonlocal count
        async with await nats.connect(broker.url) as connection:
            service = await nats.micro.add_service(connection, name="theirs", version="1.0.0")
            await service.add_endpoint(name="los", subject="dramaturg.v1.call.los", handler=look)
            await asyncio.to_thread(wait_for, client, "los")
            right = await asyncio.to_thread(ask, client, "LOOK")
            count = 2
            return right + await asyncio.to_thread(ask, client, "LOOK")

    count = 1
    assert asyncio.run(serve()) == [
        ("ok", """[false,"Guide's hat","Guide",[8000,900,2000]]"""),
        ("failed", '"the answer has 2 items, and the question had 1"'),
    ]


def test_grpcurl_finds_and_calls_the_services(tmp_path, script):
    def grpcurl(*words, data=None):
        flags = ["-plaintext", *(["-d", "@"] if data is not None else [])]
        command = ["grpcurl", *flags, ape.address, *words]
        done = subprocess.run(command, input=json.dumps(data), capture_output=True, text=True)
        return done.stdout + done.stderr

    def call(method, **data):
        return grpcurl(f"dramaturg.v1.ApeService/{method}", data=data)

    flags = ["--scene", str(tmp_path / "room.obj"), "--provide", "trajectory,path"]
    with Replica(tmp_path, "ape", *flags) as ape:
        assert grpcurl("list").split() == ["dramaturg.v1.ApeService", "grpc.health.v1.Health"]
        assert "SERVING" in grpcurl("grpc.health.v1.Health/Check")

        (shot,) = json.loads(re.findall(r"-d '(.*)'", PAGE)[0])["shots"]
        nothing = {"from": {"y": 1}, "to": {"y": 1}}
        hit, empty, nan = json.loads(
            call("Trajectory", shots=[shot, nothing, {"to": {"x": "NaN"}}])
        )["shots"]
        assert [(it["object"], it["distance"]) for it in hit["hits"]] == [("wall", 5)]
        assert ("length" in empty["error"], "error" in nan) == (True, True)

        throws = [{"velocity": {"x": 1}, "time": seconds} for seconds in (2, 4)]
        shots = [{"from": {"x": 2, "y": 1, "z": 2}, "arc": arc} for arc in throws]
        short, long = json.loads(call("Trajectory", shots=shots))["shots"]
        assert (short, long["hits"][0]["time"]) == ({}, pytest.approx(3))

        trip = {"from": {"x": 2, "z": 2}, "to": {"x": 8, "z": 2}}
        walker = {"radius": 0.3, "height": 1.8, "climb": 0.3, "slope": 45}
        (route,) = json.loads(call("Path", trips=[trip], walker=walker))["routes"]
        assert route["complete"]
        assert 10 < route["length"] < 11

        assert "over the limit of 1000" in call("Path", trips=[trip] * 1001, walker=walker)
        assert "a walker or a flier is missing" in call("Path", trips=[trip])
        assert "NotFound" in call("Trajectory", space={"scene": "0" * 32})
        assert "Unimplemented" in call("Los")
        described = json.loads(call("Describe"))["services"]
        assert [(it["name"], it["requests"]) for it in described] == [
            ("trajectory", "3"),
            ("path", "3"),
        ]
