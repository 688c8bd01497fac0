from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Pose(_message.Message):
    __slots__ = ("agent", "location", "linear_velocity", "linear_acceleration", "orientation", "angular_velocity", "angular_acceleration", "key")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    LINEAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    LINEAR_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_ACCELERATION_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    agent: str
    location: _containers.RepeatedScalarFieldContainer[float]
    linear_velocity: _containers.RepeatedScalarFieldContainer[float]
    linear_acceleration: _containers.RepeatedScalarFieldContainer[float]
    orientation: _containers.RepeatedScalarFieldContainer[float]
    angular_velocity: _containers.RepeatedScalarFieldContainer[float]
    angular_acceleration: _containers.RepeatedScalarFieldContainer[float]
    key: int
    def __init__(self, agent: _Optional[str] = ..., location: _Optional[_Iterable[float]] = ..., linear_velocity: _Optional[_Iterable[float]] = ..., linear_acceleration: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., angular_velocity: _Optional[_Iterable[float]] = ..., angular_acceleration: _Optional[_Iterable[float]] = ..., key: _Optional[int] = ...) -> None: ...

class PoseFrame(_message.Message):
    __slots__ = ("epoch", "number", "tick", "paused", "poses", "departed", "moved")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    DEPARTED_FIELD_NUMBER: _ClassVar[int]
    MOVED_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    number: int
    tick: int
    paused: bool
    poses: _containers.RepeatedCompositeFieldContainer[Pose]
    departed: _containers.RepeatedScalarFieldContainer[str]
    moved: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, epoch: _Optional[int] = ..., number: _Optional[int] = ..., tick: _Optional[int] = ..., paused: _Optional[bool] = ..., poses: _Optional[_Iterable[_Union[Pose, _Mapping]]] = ..., departed: _Optional[_Iterable[str]] = ..., moved: _Optional[_Iterable[int]] = ...) -> None: ...
