"""The client against the real binary, over gRPC and over a real NATS server."""

import json

import pytest

import dramaturg
from dramaturg import DisconnectedError, RefusedError, Vector
from rig import PATIENCE, ROOT, Broker, Show, free_port, until


def texts(client, count):
    """Does the next commands."""
    done = []
    for _ in range(count):
        command = client.receive(PATIENCE)
        command.finish()
        done.append(command.text)
    return done


def test_a_signal_comes_back_as_a_command(venue):
    client = venue.join()
    assert client.send("Echo", "SAY", 'Dr. "No" 🐟').result(PATIENCE) is True
    command = client.receive(PATIENCE)
    assert (command.agent, command.kind, command.hold) == ("Echo", "gfx", False)
    assert command.words == ("say", 'Dr. "No" 🐟')


def test_values_keep_their_types(venue):
    client = venue.join()
    client.send("Echo", "JSON", [1.5, "0451", True, [2]])
    assert json.loads(texts(client, 1)[0]) == [1.5, "0451", True, [2]]
    client.send("Echo", "SAY", Vector(1, 2, 3))
    client.set("Echo", "level", 7)
    client.send("Echo", "LEVEL")
    assert texts(client, 2) == ["say 1 2 3", "level 7"]


def test_a_refused_input_does_not_stop_the_next(venue):
    client = venue.join()
    refused, taken = client.send("Nobody", "SAY", 1), client.send("Echo", "SAY", 2)
    with pytest.raises(RefusedError, match="Nobody"):
        refused.result(PATIENCE)
    assert taken.result(PATIENCE)
    assert texts(client, 1) == ["say 2"]


def test_commands_go_by_kind_and_group(venue):
    speaker = venue.join("speaker", kinds=["aud"])
    screen = venue.join("screen", kinds=["gfx"], groups=["screens"])
    desk = venue.join("desk", observer=True)
    for _ in range(2):
        speaker.send("Echo", "CALL")
    assert texts(speaker, 2) == ["for aud"] * 2
    assert texts(screen, 2) == ["for screens"] * 2
    assert texts(desk, 4) == ["for aud", "for screens"] * 2


def test_a_hold_keeps_back_only_its_own_agent(venue):
    client = venue.join()
    client.send("Narrator", "NARRATE").result(PATIENCE)
    client.send("Echo", "SAY", "meanwhile")
    narration = client.receive(PATIENCE)
    assert (narration.text, texts(client, 1)) == ("narrate", ["say meanwhile"])
    assert client.receive(0) is None
    narration.finish()
    assert texts(client, 2) == ["bow", "narrated ok"]


def test_the_script_hears_of_a_failure_and_of_a_timeout(venue):
    client = venue.join()
    client.send("Narrator", "NARRATE")
    narration = client.receive(PATIENCE)
    narration.fail("no such file")
    narration.finish()
    assert texts(client, 2) == ["bow", "narrated failed"]
    client.send("Narrator", "HURRY")
    assert client.receive(PATIENCE).text == "hurry"
    assert texts(client, 1) == ["narrated timeout"]


def test_a_loop_finishes_each_command_and_ends_with_the_show(venue):
    client = venue.join()
    client.send("Narrator", "NARRATE")
    seen = []
    for command in client:
        seen.append(command.text)
        if command.words[0] == "narrated":
            client.send("Echo", "END")
    assert seen == ["narrate", "bow", "narrated ok", "curtain"]
    with pytest.raises(DisconnectedError, match="ended"):
        client.send("Echo", "SAY", 1)


def test_an_exception_in_the_loop_fails_its_command(venue):
    desk = venue.join("desk", observer=True)

    def crash():
        with venue.join() as client:
            client.send("Narrator", "NARRATE")
            for _ in client:
                raise OSError("no sound card")

    with pytest.raises(OSError, match="no sound card"):
        crash()
    assert texts(desk, 3) == ["narrate", "bow", "narrated failed"]


def test_a_restart_resets_the_client_before_its_commands(venue):
    seen = []
    client = venue.join(on_reset=lambda: seen.append("reset"))
    seen.clear()
    client.send("Echo", "RESTART")
    while "make Echo" not in seen:
        seen += texts(client, 1)
    assert seen[-2:] == ["reset", "make Echo"]


@pytest.mark.parametrize("fault", ["cut", "kill"])
def test_nothing_is_lost_or_doubled(venue, fault):
    client = venue.join()
    receipts = []
    for _ in range(3):
        receipts += [client.send("Echo", "SAY", len(receipts) + n) for n in range(1500)]
        receipts[-1400].result(PATIENCE)
        venue.network.cut() if fault == "cut" else venue.show.restart()
    client.send("Echo", "SAY", "last")
    assert texts(client, 4501) == [f"say {n}" for n in (*range(4500), "last")]
    assert all(receipt.result(PATIENCE) for receipt in receipts)


def test_poses_come_and_go_on_their_own_stream(venue):
    client = venue.join()
    poses = client.watch_poses()
    first = until(lambda: poses.get("Fish"), "the fish")
    assert first.linear_velocity == (1000, 0, 0)
    venue.network.cut()
    until(lambda: poses["Fish"].location.x > first.location.x + 1000, "the fish to swim on")

    def head_is_tracked():
        client.set_pose("Head", location=(1, 1700, 3), orientation=(90, 0, 0))
        return "Head" in poses and poses["Head"].location == (1, 1700, 3)

    until(head_is_tracked, "the head")
    assert poses["Head"].orientation == (90, 0, 0)


def test_a_watcher_of_some_agents_is_sent_no_others(venue):
    client = venue.join()
    everyone, fish = client.watch_poses(), client.watch_poses("Fish")
    until(lambda: "Head" in everyone and "Fish" in fish, "both streams")
    assert list(fish) == ["Fish"]


def test_a_second_client_of_the_same_name_replaces_the_first(venue):
    first, _ = venue.join(), venue.join()
    with pytest.raises(DisconnectedError):
        list(first)


def test_a_client_that_breaks_a_limit_is_refused(venue):
    with pytest.raises(RefusedError, match="256"):
        venue.join("x" * 257)


def test_a_show_with_a_token_needs_it(tmp_path):
    with Show(
        tmp_path, ROOT / "clients" / "rehearsal.xml", "--token", "open-sesame-0123456789"
    ) as show:
        for token in (None, "wrong"):
            with pytest.raises(RefusedError, match="token"):
                dramaturg.connect("dome", show.address, token=token)
        with dramaturg.connect("dome", show.address, token="open-sesame-0123456789") as client:
            assert texts(client, 1) == ["make Echo"]
            poses = client.watch_poses()
            until(lambda: "Fish" in poses, "poses")


def test_a_broker_with_a_token_needs_it(tmp_path):
    with Broker(tmp_path, "--auth", "sesame") as broker:
        with pytest.raises(RefusedError, match="credentials"):
            dramaturg.connect("dome", broker.url, show="Absent")
        url = broker.url.replace("//", "//sesame@")
        with pytest.raises(DisconnectedError, match=r"'Absent'.*not answer") as error:
            dramaturg.connect("dome", url, show="Absent", timeout=0.5)
        assert "sesame" not in str(error.value)


@pytest.mark.parametrize("scheme", ["", "nats://"])
def test_a_show_that_is_not_there_is_named(scheme):
    address = f"{scheme}127.0.0.1:{free_port()}"
    with pytest.raises(DisconnectedError, match=f"cannot reach the show at {address}"):
        dramaturg.connect("dome", address, show="Absent", timeout=0.5)
