from dramaturg.v1 import call_pb2 as _call_pb2
from dramaturg.v1 import client_pb2 as _client_pb2
from dramaturg.v1 import pose_pb2 as _pose_pb2
from dramaturg.v1 import value_pb2 as _value_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Action(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_UNSPECIFIED: _ClassVar[Action]
    ACTION_START: _ClassVar[Action]
    ACTION_STOP: _ClassVar[Action]
    ACTION_PAUSE: _ClassVar[Action]
    ACTION_STEP: _ClassVar[Action]
    ACTION_RESTART: _ClassVar[Action]
ACTION_UNSPECIFIED: Action
ACTION_START: Action
ACTION_STOP: Action
ACTION_PAUSE: Action
ACTION_STEP: Action
ACTION_RESTART: Action

class WatchPosesRequest(_message.Message):
    __slots__ = ("group",)
    GROUP_FIELD_NUMBER: _ClassVar[int]
    group: str
    def __init__(self, group: _Optional[str] = ...) -> None: ...

class WatchPosesResponse(_message.Message):
    __slots__ = ("frame",)
    FRAME_FIELD_NUMBER: _ClassVar[int]
    frame: _pose_pb2.PoseFrame
    def __init__(self, frame: _Optional[_Union[_pose_pb2.PoseFrame, _Mapping]] = ...) -> None: ...

class SendRequest(_message.Message):
    __slots__ = ("key", "signal", "set", "pose", "command")
    KEY_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    key: str
    signal: _client_pb2.Signal
    set: _client_pb2.SetVariable
    pose: _pose_pb2.Pose
    command: ManualCommand
    def __init__(self, key: _Optional[str] = ..., signal: _Optional[_Union[_client_pb2.Signal, _Mapping]] = ..., set: _Optional[_Union[_client_pb2.SetVariable, _Mapping]] = ..., pose: _Optional[_Union[_pose_pb2.Pose, _Mapping]] = ..., command: _Optional[_Union[ManualCommand, _Mapping]] = ...) -> None: ...

class ManualCommand(_message.Message):
    __slots__ = ("kind", "to", "text")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    kind: str
    to: str
    text: str
    def __init__(self, kind: _Optional[str] = ..., to: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class SendResponse(_message.Message):
    __slots__ = ("tick", "unjournaled")
    TICK_FIELD_NUMBER: _ClassVar[int]
    UNJOURNALED_FIELD_NUMBER: _ClassVar[int]
    tick: int
    unjournaled: bool
    def __init__(self, tick: _Optional[int] = ..., unjournaled: _Optional[bool] = ...) -> None: ...

class ControlRequest(_message.Message):
    __slots__ = ("action",)
    ACTION_FIELD_NUMBER: _ClassVar[int]
    action: Action
    def __init__(self, action: _Optional[_Union[Action, str]] = ...) -> None: ...

class ControlResponse(_message.Message):
    __slots__ = ("status",)
    STATUS_FIELD_NUMBER: _ClassVar[int]
    status: Status
    def __init__(self, status: _Optional[_Union[Status, _Mapping]] = ...) -> None: ...

class Status(_message.Message):
    __slots__ = ("show", "phase", "next_tick", "epoch", "clients", "waiting_for", "journal_alarm", "slipped_ticks", "devices")
    SHOW_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    NEXT_TICK_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    CLIENTS_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_ALARM_FIELD_NUMBER: _ClassVar[int]
    SLIPPED_TICKS_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    show: str
    phase: _client_pb2.Phase
    next_tick: int
    epoch: int
    clients: _containers.RepeatedCompositeFieldContainer[ClientStatus]
    waiting_for: _containers.RepeatedScalarFieldContainer[str]
    journal_alarm: str
    slipped_ticks: int
    devices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, show: _Optional[str] = ..., phase: _Optional[_Union[_client_pb2.Phase, str]] = ..., next_tick: _Optional[int] = ..., epoch: _Optional[int] = ..., clients: _Optional[_Iterable[_Union[ClientStatus, _Mapping]]] = ..., waiting_for: _Optional[_Iterable[str]] = ..., journal_alarm: _Optional[str] = ..., slipped_ticks: _Optional[int] = ..., devices: _Optional[_Iterable[str]] = ...) -> None: ...

class ClientStatus(_message.Message):
    __slots__ = ("name", "observer", "held")
    NAME_FIELD_NUMBER: _ClassVar[int]
    OBSERVER_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    name: str
    observer: bool
    held: bool
    def __init__(self, name: _Optional[str] = ..., observer: _Optional[bool] = ..., held: _Optional[bool] = ...) -> None: ...

class ReadStateRequest(_message.Message):
    __slots__ = ("agents",)
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, agents: _Optional[_Iterable[str]] = ...) -> None: ...

class ReadStateResponse(_message.Message):
    __slots__ = ("status", "agents")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    status: Status
    agents: _containers.RepeatedCompositeFieldContainer[Agent]
    def __init__(self, status: _Optional[_Union[Status, _Mapping]] = ..., agents: _Optional[_Iterable[_Union[Agent, _Mapping]]] = ...) -> None: ...

class Agent(_message.Message):
    __slots__ = ("name", "type", "state", "variables")
    class VariablesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _value_pb2.Value
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_value_pb2.Value, _Mapping]] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    VARIABLES_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    state: str
    variables: _containers.MessageMap[str, _value_pb2.Value]
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., state: _Optional[str] = ..., variables: _Optional[_Mapping[str, _value_pb2.Value]] = ...) -> None: ...
