from dramaturg.v1 import ape_pb2 as _ape_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Premise(_message.Message):
    __slots__ = ("domain", "problem", "narrative")
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    NARRATIVE_FIELD_NUMBER: _ClassVar[int]
    domain: str
    problem: str
    narrative: str
    def __init__(self, domain: _Optional[str] = ..., problem: _Optional[str] = ..., narrative: _Optional[str] = ...) -> None: ...

class Effort(_message.Message):
    __slots__ = ("seed", "work", "memory_bytes", "timeout_ms")
    SEED_FIELD_NUMBER: _ClassVar[int]
    WORK_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    TIMEOUT_MS_FIELD_NUMBER: _ClassVar[int]
    seed: int
    work: int
    memory_bytes: int
    timeout_ms: int
    def __init__(self, seed: _Optional[int] = ..., work: _Optional[int] = ..., memory_bytes: _Optional[int] = ..., timeout_ms: _Optional[int] = ...) -> None: ...

class PlanRequest(_message.Message):
    __slots__ = ("premise", "effort", "variants")
    PREMISE_FIELD_NUMBER: _ClassVar[int]
    EFFORT_FIELD_NUMBER: _ClassVar[int]
    VARIANTS_FIELD_NUMBER: _ClassVar[int]
    premise: Premise
    effort: Effort
    variants: int
    def __init__(self, premise: _Optional[_Union[Premise, _Mapping]] = ..., effort: _Optional[_Union[Effort, _Mapping]] = ..., variants: _Optional[int] = ...) -> None: ...

class PlanResponse(_message.Message):
    __slots__ = ("plots", "no_plot")
    PLOTS_FIELD_NUMBER: _ClassVar[int]
    NO_PLOT_FIELD_NUMBER: _ClassVar[int]
    plots: _containers.RepeatedCompositeFieldContainer[Plot]
    no_plot: NoPlot
    def __init__(self, plots: _Optional[_Iterable[_Union[Plot, _Mapping]]] = ..., no_plot: _Optional[_Union[NoPlot, _Mapping]] = ...) -> None: ...

class RepairRequest(_message.Message):
    __slots__ = ("premise", "effort", "plan", "history")
    PREMISE_FIELD_NUMBER: _ClassVar[int]
    EFFORT_FIELD_NUMBER: _ClassVar[int]
    PLAN_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    premise: Premise
    effort: Effort
    plan: str
    history: str
    def __init__(self, premise: _Optional[_Union[Premise, _Mapping]] = ..., effort: _Optional[_Union[Effort, _Mapping]] = ..., plan: _Optional[str] = ..., history: _Optional[str] = ...) -> None: ...

class RepairResponse(_message.Message):
    __slots__ = ("plot", "no_plot")
    PLOT_FIELD_NUMBER: _ClassVar[int]
    NO_PLOT_FIELD_NUMBER: _ClassVar[int]
    plot: Plot
    no_plot: NoPlot
    def __init__(self, plot: _Optional[_Union[Plot, _Mapping]] = ..., no_plot: _Optional[_Union[NoPlot, _Mapping]] = ...) -> None: ...

class NoPlot(_message.Message):
    __slots__ = ("cause", "reason")
    class Cause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        CAUSE_UNSPECIFIED: _ClassVar[NoPlot.Cause]
        CAUSE_IMPOSSIBLE: _ClassVar[NoPlot.Cause]
        CAUSE_OUT_OF_TIME: _ClassVar[NoPlot.Cause]
        CAUSE_OUT_OF_WORK: _ClassVar[NoPlot.Cause]
        CAUSE_OUT_OF_MEMORY: _ClassVar[NoPlot.Cause]
    CAUSE_UNSPECIFIED: NoPlot.Cause
    CAUSE_IMPOSSIBLE: NoPlot.Cause
    CAUSE_OUT_OF_TIME: NoPlot.Cause
    CAUSE_OUT_OF_WORK: NoPlot.Cause
    CAUSE_OUT_OF_MEMORY: NoPlot.Cause
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    cause: NoPlot.Cause
    reason: str
    def __init__(self, cause: _Optional[_Union[NoPlot.Cause, str]] = ..., reason: _Optional[str] = ...) -> None: ...

class Plot(_message.Message):
    __slots__ = ("steps", "tasks", "roots", "orderings", "links", "intentions", "repair", "text")
    class Step(_message.Message):
        __slots__ = ("id", "action", "arguments", "done")
        ID_FIELD_NUMBER: _ClassVar[int]
        ACTION_FIELD_NUMBER: _ClassVar[int]
        ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
        DONE_FIELD_NUMBER: _ClassVar[int]
        id: int
        action: str
        arguments: _containers.RepeatedScalarFieldContainer[str]
        done: bool
        def __init__(self, id: _Optional[int] = ..., action: _Optional[str] = ..., arguments: _Optional[_Iterable[str]] = ..., done: _Optional[bool] = ...) -> None: ...
    class Task(_message.Message):
        __slots__ = ("id", "task", "arguments", "method", "children")
        ID_FIELD_NUMBER: _ClassVar[int]
        TASK_FIELD_NUMBER: _ClassVar[int]
        ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
        METHOD_FIELD_NUMBER: _ClassVar[int]
        CHILDREN_FIELD_NUMBER: _ClassVar[int]
        id: int
        task: str
        arguments: _containers.RepeatedScalarFieldContainer[str]
        method: str
        children: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, id: _Optional[int] = ..., task: _Optional[str] = ..., arguments: _Optional[_Iterable[str]] = ..., method: _Optional[str] = ..., children: _Optional[_Iterable[int]] = ...) -> None: ...
    class Ordering(_message.Message):
        __slots__ = ("before", "after", "reason", "link")
        class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
            __slots__ = ()
            REASON_UNSPECIFIED: _ClassVar[Plot.Ordering.Reason]
            REASON_METHOD: _ClassVar[Plot.Ordering.Reason]
            REASON_LINK: _ClassVar[Plot.Ordering.Reason]
            REASON_THREAT: _ClassVar[Plot.Ordering.Reason]
            REASON_NARRATIVE: _ClassVar[Plot.Ordering.Reason]
        REASON_UNSPECIFIED: Plot.Ordering.Reason
        REASON_METHOD: Plot.Ordering.Reason
        REASON_LINK: Plot.Ordering.Reason
        REASON_THREAT: Plot.Ordering.Reason
        REASON_NARRATIVE: Plot.Ordering.Reason
        BEFORE_FIELD_NUMBER: _ClassVar[int]
        AFTER_FIELD_NUMBER: _ClassVar[int]
        REASON_FIELD_NUMBER: _ClassVar[int]
        LINK_FIELD_NUMBER: _ClassVar[int]
        before: int
        after: int
        reason: Plot.Ordering.Reason
        link: int
        def __init__(self, before: _Optional[int] = ..., after: _Optional[int] = ..., reason: _Optional[_Union[Plot.Ordering.Reason, str]] = ..., link: _Optional[int] = ...) -> None: ...
    class Link(_message.Message):
        __slots__ = ("producer", "consumer", "need", "predicate", "arguments", "holds", "until")
        class Need(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
            __slots__ = ()
            NEED_UNSPECIFIED: _ClassVar[Plot.Link.Need]
            NEED_PRECONDITION: _ClassVar[Plot.Link.Need]
            NEED_MOTIVE: _ClassVar[Plot.Link.Need]
            NEED_EFFECT: _ClassVar[Plot.Link.Need]
            NEED_INTENTION: _ClassVar[Plot.Link.Need]
            NEED_DEMAND: _ClassVar[Plot.Link.Need]
            NEED_GOAL: _ClassVar[Plot.Link.Need]
        NEED_UNSPECIFIED: Plot.Link.Need
        NEED_PRECONDITION: Plot.Link.Need
        NEED_MOTIVE: Plot.Link.Need
        NEED_EFFECT: Plot.Link.Need
        NEED_INTENTION: Plot.Link.Need
        NEED_DEMAND: Plot.Link.Need
        NEED_GOAL: Plot.Link.Need
        PRODUCER_FIELD_NUMBER: _ClassVar[int]
        CONSUMER_FIELD_NUMBER: _ClassVar[int]
        NEED_FIELD_NUMBER: _ClassVar[int]
        PREDICATE_FIELD_NUMBER: _ClassVar[int]
        ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
        HOLDS_FIELD_NUMBER: _ClassVar[int]
        UNTIL_FIELD_NUMBER: _ClassVar[int]
        producer: int
        consumer: int
        need: Plot.Link.Need
        predicate: str
        arguments: _containers.RepeatedScalarFieldContainer[str]
        holds: bool
        until: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, producer: _Optional[int] = ..., consumer: _Optional[int] = ..., need: _Optional[_Union[Plot.Link.Need, str]] = ..., predicate: _Optional[str] = ..., arguments: _Optional[_Iterable[str]] = ..., holds: _Optional[bool] = ..., until: _Optional[_Iterable[int]] = ...) -> None: ...
    class Intention(_message.Message):
        __slots__ = ("character", "wants", "steps", "achieved_by")
        CHARACTER_FIELD_NUMBER: _ClassVar[int]
        WANTS_FIELD_NUMBER: _ClassVar[int]
        STEPS_FIELD_NUMBER: _ClassVar[int]
        ACHIEVED_BY_FIELD_NUMBER: _ClassVar[int]
        character: str
        wants: str
        steps: _containers.RepeatedScalarFieldContainer[int]
        achieved_by: int
        def __init__(self, character: _Optional[str] = ..., wants: _Optional[str] = ..., steps: _Optional[_Iterable[int]] = ..., achieved_by: _Optional[int] = ...) -> None: ...
    class Repair(_message.Message):
        __slots__ = ("kept", "added", "dropped", "overtaken", "reopened")
        KEPT_FIELD_NUMBER: _ClassVar[int]
        ADDED_FIELD_NUMBER: _ClassVar[int]
        DROPPED_FIELD_NUMBER: _ClassVar[int]
        OVERTAKEN_FIELD_NUMBER: _ClassVar[int]
        REOPENED_FIELD_NUMBER: _ClassVar[int]
        kept: _containers.RepeatedScalarFieldContainer[int]
        added: _containers.RepeatedScalarFieldContainer[int]
        dropped: _containers.RepeatedScalarFieldContainer[str]
        overtaken: _containers.RepeatedScalarFieldContainer[int]
        reopened: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, kept: _Optional[_Iterable[int]] = ..., added: _Optional[_Iterable[int]] = ..., dropped: _Optional[_Iterable[str]] = ..., overtaken: _Optional[_Iterable[int]] = ..., reopened: _Optional[_Iterable[int]] = ...) -> None: ...
    STEPS_FIELD_NUMBER: _ClassVar[int]
    TASKS_FIELD_NUMBER: _ClassVar[int]
    ROOTS_FIELD_NUMBER: _ClassVar[int]
    ORDERINGS_FIELD_NUMBER: _ClassVar[int]
    LINKS_FIELD_NUMBER: _ClassVar[int]
    INTENTIONS_FIELD_NUMBER: _ClassVar[int]
    REPAIR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[Plot.Step]
    tasks: _containers.RepeatedCompositeFieldContainer[Plot.Task]
    roots: _containers.RepeatedScalarFieldContainer[int]
    orderings: _containers.RepeatedCompositeFieldContainer[Plot.Ordering]
    links: _containers.RepeatedCompositeFieldContainer[Plot.Link]
    intentions: _containers.RepeatedCompositeFieldContainer[Plot.Intention]
    repair: Plot.Repair
    text: str
    def __init__(self, steps: _Optional[_Iterable[_Union[Plot.Step, _Mapping]]] = ..., tasks: _Optional[_Iterable[_Union[Plot.Task, _Mapping]]] = ..., roots: _Optional[_Iterable[int]] = ..., orderings: _Optional[_Iterable[_Union[Plot.Ordering, _Mapping]]] = ..., links: _Optional[_Iterable[_Union[Plot.Link, _Mapping]]] = ..., intentions: _Optional[_Iterable[_Union[Plot.Intention, _Mapping]]] = ..., repair: _Optional[_Union[Plot.Repair, _Mapping]] = ..., text: _Optional[str] = ...) -> None: ...

class PlannerServiceDescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class PlannerServiceDescribeResponse(_message.Message):
    __slots__ = ("services",)
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    services: _containers.RepeatedCompositeFieldContainer[_ape_pb2.ServiceDescription]
    def __init__(self, services: _Optional[_Iterable[_Union[_ape_pb2.ServiceDescription, _Mapping]]] = ...) -> None: ...
