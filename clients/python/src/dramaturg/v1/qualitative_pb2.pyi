from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EnvisionRequest(_message.Message):
    __slots__ = ("files", "main", "agent", "enable", "disable", "limit")
    class FilesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: bytes
        def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...
    FILES_FIELD_NUMBER: _ClassVar[int]
    MAIN_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    ENABLE_FIELD_NUMBER: _ClassVar[int]
    DISABLE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    files: _containers.ScalarMap[str, bytes]
    main: str
    agent: str
    enable: _containers.RepeatedScalarFieldContainer[str]
    disable: _containers.RepeatedScalarFieldContainer[str]
    limit: int
    def __init__(self, files: _Optional[_Mapping[str, bytes]] = ..., main: _Optional[str] = ..., agent: _Optional[str] = ..., enable: _Optional[_Iterable[str]] = ..., disable: _Optional[_Iterable[str]] = ..., limit: _Optional[int] = ...) -> None: ...

class EnvisionResponse(_message.Message):
    __slots__ = ("parts",)
    PARTS_FIELD_NUMBER: _ClassVar[int]
    parts: _containers.RepeatedCompositeFieldContainer[Outlook]
    def __init__(self, parts: _Optional[_Iterable[_Union[Outlook, _Mapping]]] = ...) -> None: ...

class Outlook(_message.Message):
    __slots__ = ("agents", "potential", "states", "complete")
    AGENTS_FIELD_NUMBER: _ClassVar[int]
    POTENTIAL_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    agents: _containers.RepeatedScalarFieldContainer[str]
    potential: _containers.RepeatedScalarFieldContainer[str]
    states: _containers.RepeatedCompositeFieldContainer[QualitativeState]
    complete: bool
    def __init__(self, agents: _Optional[_Iterable[str]] = ..., potential: _Optional[_Iterable[str]] = ..., states: _Optional[_Iterable[_Union[QualitativeState, _Mapping]]] = ..., complete: _Optional[bool] = ...) -> None: ...

class QualitativeState(_message.Message):
    __slots__ = ("facts", "active", "changes", "momentary", "next")
    FACTS_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    MOMENTARY_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    facts: _containers.RepeatedScalarFieldContainer[str]
    active: _containers.RepeatedScalarFieldContainer[str]
    changes: _containers.RepeatedScalarFieldContainer[str]
    momentary: bool
    next: _containers.RepeatedCompositeFieldContainer[QualitativeTransition]
    def __init__(self, facts: _Optional[_Iterable[str]] = ..., active: _Optional[_Iterable[str]] = ..., changes: _Optional[_Iterable[str]] = ..., momentary: _Optional[bool] = ..., next: _Optional[_Iterable[_Union[QualitativeTransition, _Mapping]]] = ...) -> None: ...

class QualitativeTransition(_message.Message):
    __slots__ = ("to", "when")
    TO_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    to: int
    when: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, to: _Optional[int] = ..., when: _Optional[_Iterable[str]] = ...) -> None: ...
