"""The parts that need no show."""

import math
import random

import pytest

from dramaturg import BacklogError, RefusedError, Vector, _session
from dramaturg._errors import LinkError
from dramaturg._outbox import MAX_KEPT, MAX_SENT, Outbox
from dramaturg._poses import Poses
from dramaturg._schedule import Schedule
from dramaturg._session import Session
from dramaturg._values import encode
from dramaturg.v1 import client_pb2 as wire
from dramaturg.v1 import pose_pb2


def first_that_may_start(unfinished, running):
    """The rule for holds, as the manual has it."""

    def holds_back(earlier, later):
        in_its_lane = earlier.agent == later.agent and (earlier.hold or earlier.text not in running)
        return in_its_lane or (earlier.hold and earlier.init)

    for index, command in enumerate(unfinished):
        if command.text not in running and not any(
            holds_back(earlier, command) for earlier in unfinished[:index]
        ):
            return command
    return None


def test_the_schedule_agrees_with_the_rule_for_holds():
    for seed in range(200):
        dice, schedule, unfinished, running = random.Random(seed), Schedule(), [], {}
        for step in range(150):
            action = dice.randrange(3)
            if action == 0:
                agent, hold, init = dice.choice("abc"), dice.random() < 0.7, dice.random() < 0.2
                unfinished.append(wire.Command(text=str(step), agent=agent, hold=hold, init=init))
                schedule.add(unfinished[-1])
            elif action == 1:
                turn, command = schedule.start(0) or (None, None)
                assert command == first_that_may_start(unfinished, running), (seed, step)
                if command is not None:
                    running[command.text] = turn
            elif running:
                turn = running.pop(dice.choice(list(running)))
                unfinished.remove(schedule.end(turn))
                assert schedule.end(turn) is None


def numbers(inputs):
    return [message.number for message in inputs]


def test_the_outbox_sends_again_what_has_no_acknowledgement():
    outbox = Outbox()
    receipts = [outbox.add(wire.Input()) for _ in range(3)]
    assert (numbers(outbox.take()), outbox.take()) == ([1, 2, 3], [])
    outbox.refuse(wire.Refusal(number=2, reason="no such agent"))
    outbox.acknowledge(wire.Ack(number=1))
    outbox.rewind()
    assert numbers(outbox.take()) == [2, 3]
    outbox.acknowledge(wire.Ack(number=3, unjournaled=True))
    assert (receipts[0].result(0), receipts[2].result(0)) == (True, False)
    with pytest.raises(RefusedError, match="no such agent"):
        receipts[1].result(0)


def test_a_refusal_that_repeats_is_logged_once(caplog):
    outbox = Outbox()
    for reason in ("no Head", "no Head", "no Hand"):
        outbox.refuse(wire.Refusal(reason=reason))
    assert [message[-4:] for message in caplog.messages] == ["Head", "Hand"]


def test_the_outbox_is_bounded_and_a_refusal_uses_up_no_number():
    outbox = Outbox()
    with pytest.raises(ValueError, match="over the limit"):
        outbox.add(wire.Input(signal=wire.Signal(name="x" * (1 << 20))))
    for _ in range(MAX_KEPT):
        outbox.add(wire.Input())
    with pytest.raises(BacklogError):
        outbox.add(wire.Input())
    outbox.add(wire.Input(finish=wire.Finish()))
    assert len(outbox.take()) == MAX_SENT
    outbox.acknowledge(wire.Ack(number=MAX_KEPT))
    assert numbers(outbox.take()) == [MAX_KEPT + 1]


def joined(*, is_lossy=False):
    session = Session(wire.Hello(name="dome"))
    session.open_link(0, is_lossy=is_lossy)
    session.take(wire.ConnectResponse(welcome=wire.Welcome()), 0)
    return session


def batch(previous, position, *commands):
    batch = wire.Batch(previous=previous, position=position, commands=commands)
    return wire.ConnectResponse(batch=batch)


def test_a_gap_in_the_batches_drops_the_link_and_keeps_the_position():
    session = joined()
    session.take(batch("", "a"), 0)
    with pytest.raises(LinkError):
        session.take(batch("b", "c", wire.Command()), 0)
    assert session.schedule.is_drained()
    assert session.open_link(0, is_lossy=False).hello.position == "a"


def test_a_caller_that_never_reads_joins_afresh(monkeypatch):
    monkeypatch.setattr(_session, "MAX_QUEUED_BYTES", 1000)
    session = joined()
    with pytest.raises(LinkError):
        session.take(batch("", "a", wire.Command(text="x" * 1000)), 0)
    assert session.schedule.is_drained()
    assert session.open_link(0, is_lossy=False).hello.position == ""


@pytest.mark.parametrize(("is_lossy", "resent"), [(True, 1), (False, 0)])
def test_only_a_lossy_link_is_sent_inputs_again(is_lossy, resent):
    session = joined(is_lossy=is_lossy)
    session.outbox.add(wire.Input())
    assert [len(session.outgoing(now)) for now in (0, 0.9, 1.1)] == [1, 0, resent]
    with pytest.raises(LinkError):
        session.check_link(5.1)


def test_poses_that_wait_to_be_sent_are_merged():
    session = joined()
    for parts in ({"location": [1, 1, 1], "orientation": [9, 0, 0]}, {"location": [2, 2, 2]}):
        session.set_pose(wire.Input(pose=pose_pb2.Pose(agent="Head", **parts)))
    [sent] = session.outgoing(0)
    assert sent.input.pose == pose_pb2.Pose(agent="Head", location=[2, 2, 2], orientation=[9, 0, 0])


def test_poses_are_extrapolated_for_half_a_second_and_forgotten_after_five():
    now = 0
    poses = Poses(lambda: now)

    def take(epoch, number, x, **more):
        motion = {"linear_velocity": [100, 0, 0], "linear_acceleration": [0, 8, 0]}
        fish = pose_pb2.Pose(agent="Fish", location=[x, 0, 0], **motion)
        poses.take(pose_pb2.PoseFrame(epoch=epoch, number=number, poses=[fish], **more))

    take(1, 10, 0)
    take(1, 9, 777)
    now = 0.25
    assert poses["Fish"].location == (25, 0.25, 0)
    now = 4
    assert poses["Fish"].location == (50, 1, 0)
    take(2, 1, 7, paused=True)
    now = 4.4
    assert poses["Fish"].location == (7, 0, 0)
    now = 9.1
    assert ("Fish" in poses, len(poses)) == (False, 0)
    take(1, 1, 3)
    assert [(name, pose.location.x) for name, pose in poses.items()] == [("Fish", 3)]
    poses.take(pose_pb2.PoseFrame(epoch=1, number=2, departed=["Fish"]))
    assert not poses


def test_a_value_that_a_script_cannot_take_is_refused():
    def nested(depth):
        return [nested(depth - 1)] if depth else 0

    assert encode(nested(32)).HasField("list")
    for value in (math.nan, Vector(0, math.inf, 0), nested(33), "\ud83d"):
        with pytest.raises(ValueError, match=r"finite|deep|surrogate"):
            encode(value)
    for value in (None, b"bytes", {"a": 1}):
        with pytest.raises(TypeError):
            encode(value)


def test_a_move_is_read_under_its_key_which_does_not_outlast_the_epoch():
    poses, parts = Poses(lambda: 0), [1, 2, 3, 4, 5, 6, 3600, 0, -1]
    whole = [
        pose_pb2.Pose(agent=agent, key=key, angular_velocity=[9, 0, 0])
        for agent, key in (("A", 5), ("B", 3))
    ]
    poses.take(pose_pb2.PoseFrame(epoch=1, number=1, poses=whole))
    poses.take(pose_pb2.PoseFrame(epoch=1, number=2, moved=[10, *parts, -3, *parts, 100, *parts]))
    a, b = poses["A"], poses["B"]
    assert (b.location, b.linear_velocity) == ((1, 2, 3), (4, 5, 6))
    assert a.orientation == (90, 0, -0.025)
    assert (a.angular_velocity.x, b.angular_velocity.x) == (9, 0)
    poses.take(pose_pb2.PoseFrame(epoch=2, number=1, moved=[10] + [0] * 9))
    assert poses["A"].location.x == 1
