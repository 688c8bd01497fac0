"""Where agents are, from the show's stream of poses."""

import threading
import time
from collections.abc import Callable, ItemsView, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from typing import NamedTuple

from dramaturg._values import Vector
from dramaturg.v1 import pose_pb2

# Seconds. A lost frame must not leave a fish gliding for ever.
MAX_EXTRAPOLATION = 0.5
# Seconds. Every living agent is heard of once a second.
FORGET_AFTER = 5.0


@dataclass(frozen=True, slots=True)
class Pose:
    """An agent's place and motion, in mm, degrees and seconds."""

    location: Vector
    linear_velocity: Vector
    linear_acceleration: Vector
    orientation: Vector
    angular_velocity: Vector
    angular_acceleration: Vector


class _Sighting(NamedTuple):
    pose: pose_pb2.Pose
    time: float
    paused: bool
    # A move since then, as `pose.proto` has it.
    move: Sequence[int] = ()


class Poses(Mapping[str, Pose]):
    """Each agent's pose as of now. Agents come and go, so `items` and `values` are copies."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._sightings: dict[str, _Sighting] = {}
        self._names: dict[int, str] = {}
        self._latest = (0, -1)
        self._heard = self._swept = clock()
        self._paused = False

    def take(self, frame: pose_pb2.PoseFrame) -> None:
        with self._lock:
            now = self._clock()
            # After a long silence it may be another run, whose numbers start again.
            is_newer = (frame.epoch, frame.number) > self._latest
            if not is_newer and now - self._heard < FORGET_AFTER:
                return
            if not is_newer or frame.epoch != self._latest[0]:
                self._names.clear()
            self._latest, self._heard, self._paused = (frame.epoch, frame.number), now, frame.paused
            for agent in frame.departed:
                self._sightings.pop(agent, None)
            for pose in frame.poses:
                self._sightings[pose.agent] = _Sighting(pose, now, frame.paused)
                if pose.key:
                    self._names[pose.key] = pose.agent
            self._move(list(frame.moved), now)
            if now - self._swept > FORGET_AFTER:
                self._sightings, self._swept = self._living(now), now
                self._names = {
                    key: name
                    for key, name in self._names.items()
                    if (seen := self._sightings.get(name)) and seen.pose.key in (0, key)
                }

    def _move(self, moved: list[int], now: float) -> None:
        key = 0
        for at in range(0, len(moved) - 9, 10):
            key += moved[at] >> 1
            name = self._names.get(key, "")
            if seen := self._sightings.get(name):
                numbers = moved[at : at + 10]
                self._sightings[name] = _Sighting(seen.pose, now, self._paused, numbers)
                if numbers[0] & 1:
                    seen.pose.ClearField("linear_acceleration")
                    seen.pose.ClearField("angular_velocity")
                    seen.pose.ClearField("angular_acceleration")

    def __getitem__(self, agent: str) -> Pose:
        with self._lock:
            now, sighting = self._clock(), self._sightings[agent]
            if now - sighting.time > FORGET_AFTER:
                raise KeyError(agent)
            return self._extrapolate(sighting, now)

    def __iter__(self) -> Iterator[str]:
        with self._lock:
            return iter(self._living(self._clock()))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def items(self) -> ItemsView[str, Pose]:
        return self._copy().items()

    def values(self) -> ValuesView[Pose]:
        return self._copy().values()

    def _copy(self) -> dict[str, Pose]:
        with self._lock:
            now = self._clock()
            return {name: self._extrapolate(seen, now) for name, seen in self._living(now).items()}

    def _living(self, now: float) -> dict[str, _Sighting]:
        return {name: s for name, s in self._sightings.items() if now - s.time <= FORGET_AFTER}

    def _extrapolate(self, sighting: _Sighting, now: float) -> Pose:
        still = self._paused or sighting.paused
        dt = 0.0 if still else min(now - sighting.time, MAX_EXTRAPOLATION)
        pose, move = sighting.pose, [float(number) for number in sighting.move]
        place, velocity = move[1:4] or pose.location, move[4:7] or pose.linear_velocity
        angles = [angle / 40 for angle in move[7:]] or pose.orientation
        return Pose(
            *_advance(place, velocity, pose.linear_acceleration, dt),
            *_advance(angles, pose.angular_velocity, pose.angular_acceleration, dt),
        )


def _advance(
    place: Sequence[float], velocity: Sequence[float], acceleration: Sequence[float], dt: float
) -> tuple[Vector, Vector, Vector]:
    p, v, a = (Vector(*(part or (0.0, 0.0, 0.0))) for part in (place, velocity, acceleration))
    return (
        Vector(*(p[i] + v[i] * dt + a[i] * dt * dt / 2 for i in range(3))),
        Vector(*(v[i] + a[i] * dt for i in range(3))),
        a,
    )
