"""The qualitative service as a process, beside the command that does the same."""

import asyncio
import json
import re
import subprocess

import grpc
import nats
import pytest
from google.protobuf.json_format import MessageToDict

from dramaturg.v1.qualitative_pb2 import EnvisionRequest, EnvisionResponse
from rig import PATIENCE, ROOT, Broker, Replica, binary, environment

PAGE = (ROOT / "docs" / "processes.md").read_text("utf-8")
JUG = re.findall(r"^```xml\n(.*?)^```$", PAGE, re.M | re.S)[1]


def envision(folder, *flags):
    (folder / "show.xml").write_text(JUG)
    command = [binary(), "envision", str(folder), *flags]
    return subprocess.run(command, capture_output=True, text=True, env=environment(folder))


def test_the_command_prints_the_manuals_envisionment_and_its_graph(tmp_path):
    listed = envision(tmp_path).stdout
    assert f"```envisionment\n{listed}```" in PAGE
    assert envision(tmp_path, "--dot").stdout.count(" -> ") == listed.count(" -> ")


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        (["--limit", "2"], 3, "there are more states"),
        (["--disable", "leek"], 2, "did you mean leak?"),
        (["--disable", "leak"], 1, "no process has its individuals"),
    ],
)
def test_the_command_says_why_it_falls_short(tmp_path, flags, status, said):
    ended = envision(tmp_path, *flags)
    assert (ended.returncode, said in ended.stderr) == (status, True)


def test_the_service_answers_as_the_command_does_over_grpc_and_nats(tmp_path):
    expected = json.loads(envision(tmp_path, "--json").stdout)
    request = EnvisionRequest(files={"show.xml": JUG.encode()}).SerializeToString()

    async def over_nats(url):
        async with await nats.connect(url) as bus:
            return (await bus.request("dramaturg.v1.call.envision", request, PATIENCE)).data

    with (
        Broker(tmp_path) as broker,
        Replica(tmp_path, "qualitative", "--bus", broker.url) as replica,
        grpc.insecure_channel(replica.address) as channel,
    ):
        call = channel.unary_unary("/dramaturg.v1.QualitativeService/Envision")
        for answer in (call(request, PATIENCE), asyncio.run(over_nats(broker.url))):
            (part,) = EnvisionResponse.FromString(answer).parts
            assert MessageToDict(part, always_print_fields_with_no_presence=True) == expected
        with pytest.raises(grpc.RpcError, match="there is no such file"):
            call(b"", PATIENCE)
