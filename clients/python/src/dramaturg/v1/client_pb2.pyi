from dramaturg.v1 import pose_pb2 as _pose_pb2
from dramaturg.v1 import value_pb2 as _value_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_WAITING: _ClassVar[Phase]
    PHASE_RUNNING: _ClassVar[Phase]
    PHASE_PAUSED: _ClassVar[Phase]
    PHASE_STOPPED: _ClassVar[Phase]

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    OUTCOME_UNSPECIFIED: _ClassVar[Outcome]
    OUTCOME_OK: _ClassVar[Outcome]
    OUTCOME_FAILED: _ClassVar[Outcome]
    OUTCOME_TIMEOUT: _ClassVar[Outcome]

class GoodbyeReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    GOODBYE_REASON_UNSPECIFIED: _ClassVar[GoodbyeReason]
    GOODBYE_REASON_REFUSED: _ClassVar[GoodbyeReason]
    GOODBYE_REASON_REPLACED: _ClassVar[GoodbyeReason]
    GOODBYE_REASON_ENDED: _ClassVar[GoodbyeReason]
    GOODBYE_REASON_RETRY: _ClassVar[GoodbyeReason]
PHASE_UNSPECIFIED: Phase
PHASE_WAITING: Phase
PHASE_RUNNING: Phase
PHASE_PAUSED: Phase
PHASE_STOPPED: Phase
OUTCOME_UNSPECIFIED: Outcome
OUTCOME_OK: Outcome
OUTCOME_FAILED: Outcome
OUTCOME_TIMEOUT: Outcome
GOODBYE_REASON_UNSPECIFIED: GoodbyeReason
GOODBYE_REASON_REFUSED: GoodbyeReason
GOODBYE_REASON_REPLACED: GoodbyeReason
GOODBYE_REASON_ENDED: GoodbyeReason
GOODBYE_REASON_RETRY: GoodbyeReason

class ConnectRequest(_message.Message):
    __slots__ = ("hello", "input", "alive", "leave")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    INPUT_FIELD_NUMBER: _ClassVar[int]
    ALIVE_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    input: Input
    alive: Alive
    leave: Leave
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., input: _Optional[_Union[Input, _Mapping]] = ..., alive: _Optional[_Union[Alive, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ...) -> None: ...

class ConnectResponse(_message.Message):
    __slots__ = ("welcome", "batch", "ack", "refusal", "goodbye")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    ACK_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    GOODBYE_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    batch: Batch
    ack: Ack
    refusal: Refusal
    goodbye: Goodbye
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., batch: _Optional[_Union[Batch, _Mapping]] = ..., ack: _Optional[_Union[Ack, _Mapping]] = ..., refusal: _Optional[_Union[Refusal, _Mapping]] = ..., goodbye: _Optional[_Union[Goodbye, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("name", "kinds", "groups", "observer", "position", "instance", "next_input", "devices")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    OBSERVER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    INSTANCE_FIELD_NUMBER: _ClassVar[int]
    NEXT_INPUT_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    kinds: _containers.RepeatedScalarFieldContainer[str]
    groups: _containers.RepeatedScalarFieldContainer[str]
    observer: bool
    position: str
    instance: str
    next_input: int
    devices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., kinds: _Optional[_Iterable[str]] = ..., groups: _Optional[_Iterable[str]] = ..., observer: _Optional[bool] = ..., position: _Optional[str] = ..., instance: _Optional[str] = ..., next_input: _Optional[int] = ..., devices: _Optional[_Iterable[str]] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("show", "rate", "resumed")
    SHOW_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    RESUMED_FIELD_NUMBER: _ClassVar[int]
    show: str
    rate: float
    resumed: bool
    def __init__(self, show: _Optional[str] = ..., rate: _Optional[float] = ..., resumed: _Optional[bool] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("previous", "position", "reset", "commands", "phase", "held")
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RESET_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    previous: str
    position: str
    reset: bool
    commands: _containers.RepeatedCompositeFieldContainer[Command]
    phase: Phase
    held: bool
    def __init__(self, previous: _Optional[str] = ..., position: _Optional[str] = ..., reset: _Optional[bool] = ..., commands: _Optional[_Iterable[_Union[Command, _Mapping]]] = ..., phase: _Optional[_Union[Phase, str]] = ..., held: _Optional[bool] = ...) -> None: ...

class CommandId(_message.Message):
    __slots__ = ("tick", "index")
    TICK_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    tick: int
    index: int
    def __init__(self, tick: _Optional[int] = ..., index: _Optional[int] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ("id", "agent", "kind", "to", "text", "words", "hold", "init", "timeout", "report", "traceparent")
    ID_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    HOLD_FIELD_NUMBER: _ClassVar[int]
    INIT_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    TRACEPARENT_FIELD_NUMBER: _ClassVar[int]
    id: CommandId
    agent: str
    kind: str
    to: str
    text: str
    words: _containers.RepeatedScalarFieldContainer[str]
    hold: bool
    init: bool
    timeout: float
    report: bool
    traceparent: str
    def __init__(self, id: _Optional[_Union[CommandId, _Mapping]] = ..., agent: _Optional[str] = ..., kind: _Optional[str] = ..., to: _Optional[str] = ..., text: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., hold: _Optional[bool] = ..., init: _Optional[bool] = ..., timeout: _Optional[float] = ..., report: _Optional[bool] = ..., traceparent: _Optional[str] = ...) -> None: ...

class Input(_message.Message):
    __slots__ = ("number", "signal", "set", "pose", "finish", "traceparent")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    SIGNAL_FIELD_NUMBER: _ClassVar[int]
    SET_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    FINISH_FIELD_NUMBER: _ClassVar[int]
    TRACEPARENT_FIELD_NUMBER: _ClassVar[int]
    number: int
    signal: Signal
    set: SetVariable
    pose: _pose_pb2.Pose
    finish: Finish
    traceparent: str
    def __init__(self, number: _Optional[int] = ..., signal: _Optional[_Union[Signal, _Mapping]] = ..., set: _Optional[_Union[SetVariable, _Mapping]] = ..., pose: _Optional[_Union[_pose_pb2.Pose, _Mapping]] = ..., finish: _Optional[_Union[Finish, _Mapping]] = ..., traceparent: _Optional[str] = ...) -> None: ...

class Signal(_message.Message):
    __slots__ = ("to", "name", "args")
    TO_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGS_FIELD_NUMBER: _ClassVar[int]
    to: str
    name: str
    args: _containers.RepeatedCompositeFieldContainer[_value_pb2.Value]
    def __init__(self, to: _Optional[str] = ..., name: _Optional[str] = ..., args: _Optional[_Iterable[_Union[_value_pb2.Value, _Mapping]]] = ...) -> None: ...

class SetVariable(_message.Message):
    __slots__ = ("agent", "variable", "value")
    AGENT_FIELD_NUMBER: _ClassVar[int]
    VARIABLE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    agent: str
    variable: str
    value: _value_pb2.Value
    def __init__(self, agent: _Optional[str] = ..., variable: _Optional[str] = ..., value: _Optional[_Union[_value_pb2.Value, _Mapping]] = ...) -> None: ...

class Finish(_message.Message):
    __slots__ = ("command", "outcome", "reason")
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    command: CommandId
    outcome: Outcome
    reason: str
    def __init__(self, command: _Optional[_Union[CommandId, _Mapping]] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., reason: _Optional[str] = ...) -> None: ...

class Alive(_message.Message):
    __slots__ = ("waiting", "devices")
    WAITING_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    waiting: _containers.RepeatedCompositeFieldContainer[CommandId]
    devices: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, waiting: _Optional[_Iterable[_Union[CommandId, _Mapping]]] = ..., devices: _Optional[_Iterable[str]] = ...) -> None: ...

class Leave(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Ack(_message.Message):
    __slots__ = ("number", "unjournaled")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    UNJOURNALED_FIELD_NUMBER: _ClassVar[int]
    number: int
    unjournaled: bool
    def __init__(self, number: _Optional[int] = ..., unjournaled: _Optional[bool] = ...) -> None: ...

class Refusal(_message.Message):
    __slots__ = ("number", "reason")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    number: int
    reason: str
    def __init__(self, number: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class Goodbye(_message.Message):
    __slots__ = ("reason", "text")
    REASON_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    reason: GoodbyeReason
    text: str
    def __init__(self, reason: _Optional[_Union[GoodbyeReason, str]] = ..., text: _Optional[str] = ...) -> None: ...
