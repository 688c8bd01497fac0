"""What the tests of the pages share: a small show, and a way to call its routes."""

import http.client
import json
from pathlib import Path
from types import SimpleNamespace

from rig import PATIENCE, Show

BOOTH = Path(__file__).with_name("booth.xml")
TOKENS = ["--token", "A", "--operator-token", "O", "--viewer-token", "V"]


def booth(folder, *flags, script=BOOTH):
    return Show(folder, script, "--mock", "*", *flags)


def call(server, path, body=None, token=None, **headers):
    """The path goes as it is written, with no dots taken out."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    link = http.client.HTTPConnection(server.address, timeout=PATIENCE)
    try:
        if body is None:
            link.request("GET", path, headers=headers)
        else:
            link.request("POST", path, json.dumps(body), headers)
        answer = link.getresponse()
        return SimpleNamespace(status=answer.status, headers=answer.headers, body=answer.read())
    finally:
        link.close()


def read(server, path, body=None, token=None):
    answer = call(server, path, body, token)
    assert answer.status == 200, answer.body
    return json.loads(answer.body)


def signal(server, to, name, *args, token=None):
    order = {"signal": {"to": to, "name": name, "args": args}}
    return read(server, "/v1/console/send", order, token)["tick"]


def place(server, agent, location, **others):
    for variable, value in {"location": location, **others}.items():
        order = {"set": {"agent": agent, "variable": variable, "value": value}}
        read(server, "/v1/console/send", order)


def variables(server, agent, query="", token=None):
    frame = read(server, f"/v1/console/frame?agent={agent}&{query}", token=token)
    return {it["name"]: it["value"] for it in frame["state"]["agent"]["variables"]}


def is_running(server, token=None):
    answer = call(server, "/v1/console/frame", token=token)
    return answer.status == 200 and json.loads(answer.body)["status"]["phase"] == "running"
