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


class Poses(Mapping[str, Pose]):
    """Each agent's pose as of now. Agents come and go, so `items` and `values` are copies."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._sightings: dict[str, _Sighting] = {}
        self._latest = (0, -1)
        self._heard = self._swept = clock()
        self._paused = False

    def take(self, frame: pose_pb2.PoseFrame) -> None:
        with self._lock:
            now = self._clock()
            # After a long silence it may be another run, whose numbers start again.
            if (frame.epoch, frame.number) <= self._latest and now - self._heard < FORGET_AFTER:
                return
            self._latest, self._heard, self._paused = (frame.epoch, frame.number), now, frame.paused
            for agent in frame.departed:
                self._sightings.pop(agent, None)
            for pose in frame.poses:
                self._sightings[pose.agent] = _Sighting(pose, now, frame.paused)
            if now - self._swept > FORGET_AFTER:
                self._sightings, self._swept = self._living(now), now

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
        pose = sighting.pose
        return Pose(
            *_advance(pose.location, pose.linear_velocity, pose.linear_acceleration, dt),
            *_advance(pose.orientation, pose.angular_velocity, pose.angular_acceleration, dt),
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
