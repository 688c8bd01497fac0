"""Who may do what, on every route and transport; and which files are served."""

import json
import os
import subprocess

import grpc
import pytest
from booth import BOOTH, TOKENS, booth, call, is_running, read, signal, variables

import dramaturg
from dramaturg.v1 import call_pb2, story_pb2
from rig import PATIENCE, Broker, Replica, binary, environment, until

RING = {"number": 1, "label": "Ring for", "text": "Ada"}
READS = [
    *("/console/", "/operator/", "/client/dramaturg.js", "/assets/film.mp4", "/pages/"),
    *("/v1/show.json", "/v1/operator", "/metrics"),
    *(f"/v1/console/{it}" for it in ("frame", "earliest", "programme", "walls", "services")),
]
PATH = {"path": {"agent": "Door", "signal": "GO", "samples": [[0, 0, 0], [1, 5, 5]]}}
WRITES = [
    ("/v1/console/control", "start", "A"),
    ("/v1/console/send", {"signal": {"to": "Door", "name": "RING", "args": ["x"]}}, "A"),
    ("/v1/console/example", PATH, "A"),
    ("/v1/operator", RING, "AO"),
]
FILM = bytes(range(256)) * 3000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    outside = tmp_path_factory.mktemp("access")
    folder = outside / "show"
    for name in ("pages/index.html", "Sea Bed/Fish.PNG", ".env.json", ".git/a.json", "scores.csv"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    (folder / "show.xml").write_text(BOOTH.read_text())
    (folder / "film.mp4").write_bytes(FILM)
    for venue in ("room.txt", "venue.xml"):
        (folder / venue).write_text("<venue/>")
    (outside / "secret.json").write_text("secret")
    links = {"out.json": "../secret.json", "up": "..", "venue.png": "venue.xml"}
    links |= {"room.png": "room.txt", "env.json": ".env.json", "alias.mp4": "film.mp4"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.png")
    return folder


@pytest.fixture(scope="module")
def lab(folder):
    """A show, and a console of its own on the bus. Both have all the pages."""
    flags = [*TOKENS, "--venue", str(folder / "room.txt")]
    with Broker(folder.parent) as broker:
        flags += ["--bus", broker.url]
        with (
            booth(folder.parent, *flags, script=folder) as show,
            Replica(folder.parent, "console", str(folder), *flags) as console,
        ):
            until(lambda: is_running(console, "V"), "the start")
            yield {"run": show, "lab": console}


@pytest.fixture(params=["run", "lab"])
def server(lab, request):
    return lab[request.param]


def test_each_route_needs_its_role(server):
    for path in READS:
        statuses = [call(server, path, token=token).status for token in (None, "x", "V", "O", "A")]
        assert statuses == [401, 401, 200, 200, 200], path
    for path, body, allowed in WRITES:
        for token in "VOA":
            assert call(server, path, body, token).status == (200 if token in allowed else 403), (
                path
            )
        assert call(server, path, body).status == 401
    lines = {it: read(server, "/v1/console/frame?after=0", token=it)["lines"] for it in "AO"}
    assert any("the journal is" in line["text"] for line in lines["A"])
    assert all(line["agent"] for line in lines["O"])


def test_the_server_keeps_a_buttons_conditions(server):
    signal(server, "Door", "RESET", token="A")
    until(lambda: variables(server, "Door", token="V")["rings"] == "0", "the reset")
    for press, why in [
        ({"number": 2, "label": "Halve"}, "cannot be used just now"),
        ({"number": 0, "label": "Guest"}, "no such button"),
        ({"number": 1, "label": "Halve"}, "no such button"),
        (RING | {"text": "x" * 1001}, "over 1000"),
        ({"number": 5, "label": "Next group", "ticked": [1]}, "still to do: The door is open"),
        (RING | {"signal": "STOP"}, "unknown field"),
    ]:
        answer = call(server, "/v1/operator", press, "O")
        assert answer.status in (400, 409)
        assert why in answer.body.decode()
    read(server, "/v1/console/control", "pause", "A")
    assert call(server, "/v1/operator", RING, "O").status == 409
    read(server, "/v1/console/control", "start", "A")


LINKS = """
import { connect } from "./clients/javascript/src/dramaturg.js";
const join = (name, token) => connect(name, { address: process.argv[2], token });
const tried = (sending) => sending.then(() => true, () => false);
const real = await join("dome", "A");
const said = {};
for (const token of ["V", "O"]) {
  const it = await join("dome", token);
  const tries = [it.send("Door", "RING", "x"), it.send("Door", "OPEN"), it.set("Door", "rings", 9)];
  said[token] = await Promise.all(tries.map(tried));
  await it.close();
}
said.A = await tried(real.send("Door", "DIVIDE", 1));
await real.close();
console.log(JSON.stringify(said));
"""


def test_a_websocket_has_its_tokens_role_and_cannot_throw_a_client_out(server):
    command = ["node", "--experimental-websocket", "--input-type=module", "-", server.address]
    done = subprocess.run(
        command, input=LINKS, cwd=BOOTH.parents[2], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"V": [False] * 3, "O": [True, False, False], "A": True}


def test_each_grpc_call_needs_its_role(lab):
    show = lab["run"]

    def is_allowed(method, request, token):
        with grpc.insecure_channel(show.address) as channel:
            stream = channel.stream_stream(f"/dramaturg.v1.StoryService/{method}")
            metadata = [("authorization", f"Bearer {token}")]
            try:
                next(
                    stream(iter([request.SerializeToString()]), metadata=metadata, timeout=PATIENCE)
                )
            except grpc.RpcError as error:
                return error.code() != grpc.StatusCode.PERMISSION_DENIED
            return True

    send = story_pb2.SendRequest
    for method, request, allowed in [
        ("ReadState", story_pb2.ReadStateRequest(), "VOA"),
        ("Control", story_pb2.ControlRequest(), "VOA"),
        ("Control", story_pb2.ControlRequest(action=story_pb2.ACTION_START), "A"),
        ("Send", send(signal={"to": "Door", "name": "RING", "args": [{"text": "x"}]}), "OA"),
        ("Send", send(signal={"to": "*", "name": "RING"}), "A"),
        ("Send", send(pose={"agent": "Door"}), "A"),
        ("Send", send(command={"kind": "gfx", "text": "x"}), "A"),
        ("Provide", call_pb2.ProvideRequest(), "A"),
    ]:
        assert "".join(it for it in "VOA" if is_allowed(method, request, it)) == allowed, request
    with (
        dramaturg.connect("screen", address=show.address, token="O"),
        dramaturg.connect("screen", address=show.address, token="V") as viewer,
    ):
        clients = read(show, "/v1/console/frame", token="V")["status"]["clients"]
        screens = [it for it in clients if it["name"].startswith("screen")]
        assert [(it["name"][:14], it["observer"]) for it in screens] == [
            ("screen", False),
            ("screen (viewer", True),
        ]
        with pytest.raises(dramaturg.RefusedError, match="token"):
            viewer.send("Door", "RING", "x").result(PATIENCE)


def test_a_cookie_works_only_from_the_shows_own_pages(server):
    visit = call(server, "//other.example/?a=1&token=A", Accept="text/html")
    assert (visit.status, visit.headers["Location"]) == (303, "/other.example/?a=1")
    cookie = visit.headers["Set-Cookie"].split(";")[0]

    def status(**headers):
        return call(server, "/v1/console/control", "start", Cookie=cookie, **headers).status

    assert status(Origin=f"http://{server.address}") == 200
    for origin in ("http://127.0.0.1:1", "null", "https://other.example"):
        assert status(Origin=origin) == 403
    assert status(Sec_Fetch_Site="same-site", Sec_Fetch_Mode="no-cors") == 403


def test_with_no_token_only_localhost_and_its_own_pages_are_let_in(tmp_path):
    with booth(tmp_path) as show:
        assert call(show, "/").headers["Location"] == "/console/#stage"
        assert call(show, "/v1/console/frame", Host="other.example").status == 403
        assert (
            call(show, "/v1/console/control", "stop", Origin="http://other.example").status == 403
        )
        assert call(show, "/v1/console/frame", Sec_Fetch_Site="cross-site").status == 403
        assert (
            "frame-ancestors 'self'" in call(show, "/console/").headers["Content-Security-Policy"]
        )
        for bad in ("frame?tick=-1", "frame?count=x", "why?tick=1"):
            assert call(show, f"/v1/console/{bad}").status == 400
        assert call(show, "/v1/console/why?tick=0&index=99").status == 404


def test_headless_has_the_other_pages_and_no_console(tmp_path):
    with booth(tmp_path, "--headless") as show:
        assert call(show, "/").headers["Location"] == "/stage/"
        assert [call(show, it).status for it in ("/operator/", "/v1/operator")] == [200, 200]
        assert [call(show, it).status for it in ("/console/", "/v1/console/frame")] == [404, 404]
        assert call(show, "/v1/console/control", "stop").status == 404


@pytest.mark.parametrize(
    ("flags", "why"),
    [(["--viewer-token", "V"], "need it"), (["--token", "A", "--operator-token", "A"], "same")],
)
def test_tokens_that_would_protect_nothing_are_refused(flags, why, tmp_path):
    command = [binary(), "run", BOOTH, "--mock", "*", "--listen", "127.0.0.1:0", *flags]
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment(tmp_path), timeout=PATIENCE
    )
    assert (done.returncode, why in done.stderr) == (2, True)


def test_assets_stay_in_the_shows_folder_and_keep_its_secrets(server):
    for path in [
        *("../secret.json", "%2e%2e/secret.json", "..%2fsecret.json", "..%5csecret.json"),
        *("/secret.json", "out.json", "up/secret.json", "a%00.png", "%ff.png", "pipe.png"),
        *("show.xml", "venue.xml", "venue.png", "room.txt", "ROOM.txt", "room.png"),
        *(".env.json", "env.json", ".git/a.json", "scores.csv"),
    ]:
        for route in ("/assets/", "/pages/", "/pages/../", "/client/../../"):
            assert call(server, route + path, token="A").status == 404, route + path
    picture = call(server, "/assets/sea%20bed/fish.png", token="V")
    assert (picture.body, picture.headers["Content-Type"]) == (b"Sea Bed/Fish.PNG", "image/png")
    assert picture.headers["Content-Security-Policy"] == "sandbox"


def test_a_film_can_be_sought_in(server):
    def get(**headers):
        return call(server, "/assets/alias.mp4", token="V", **headers)

    whole = get()
    assert (whole.body, whole.headers["Content-Type"]) == (FILM, "video/mp4")
    for text, part in [("5-300004", FILM[5:300005]), ("-7", FILM[-7:]), ("9-99999999", FILM[9:])]:
        answer = get(Range=f"bytes={text}")
        assert (answer.status, answer.body) == (206, part)
    assert get(Range="bytes=767990-").headers["Content-Range"] == "bytes 767990-767999/768000"
    assert get(Range="bytes=768000-").status == 416
    assert get(Range="bytes=9-1").status == get(Range="bytes=0-1", If_Range='"old"').status == 200
    assert get(If_None_Match=whole.headers["ETag"]).status == 304


def test_an_order_that_is_too_large_is_the_callers_fault(tmp_path):
    order = {"signal": {"to": "SYSTEM", "name": "NOTE", "args": ["x" * 400_000] * 4}}
    with booth(tmp_path) as show:
        answer = call(show, "/v1/console/send", order)
    assert answer.status == 400
    assert b"over the limit of 1048576" in answer.body
