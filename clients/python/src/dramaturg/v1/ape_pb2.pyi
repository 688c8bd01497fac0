from dramaturg.v1 import value_pb2 as _value_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Visibility(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VISIBILITY_UNSPECIFIED: _ClassVar[Visibility]
    VISIBILITY_VISIBLE: _ClassVar[Visibility]
    VISIBILITY_BLOCKED: _ClassVar[Visibility]
    VISIBILITY_OUT_OF_VIEW: _ClassVar[Visibility]
    VISIBILITY_OUT_OF_RANGE: _ClassVar[Visibility]
VISIBILITY_UNSPECIFIED: Visibility
VISIBILITY_VISIBLE: Visibility
VISIBILITY_BLOCKED: Visibility
VISIBILITY_OUT_OF_VIEW: Visibility
VISIBILITY_OUT_OF_RANGE: Visibility

class Space(_message.Message):
    __slots__ = ("scene", "bodies")
    SCENE_FIELD_NUMBER: _ClassVar[int]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    scene: str
    bodies: _containers.RepeatedCompositeFieldContainer[Body]
    def __init__(self, scene: _Optional[str] = ..., bodies: _Optional[_Iterable[_Union[Body, _Mapping]]] = ...) -> None: ...

class Body(_message.Message):
    __slots__ = ("name", "location", "orientation", "offset", "sphere", "box", "capsule", "mesh")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    SPHERE_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    CAPSULE_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    name: str
    location: _value_pb2.Vector
    orientation: _value_pb2.Vector
    offset: _value_pb2.Vector
    sphere: float
    box: _value_pb2.Vector
    capsule: Capsule
    mesh: str
    def __init__(self, name: _Optional[str] = ..., location: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., orientation: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., offset: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., sphere: _Optional[float] = ..., box: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., capsule: _Optional[_Union[Capsule, _Mapping]] = ..., mesh: _Optional[str] = ...) -> None: ...

class Capsule(_message.Message):
    __slots__ = ("radius", "height")
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    radius: float
    height: float
    def __init__(self, radius: _Optional[float] = ..., height: _Optional[float] = ...) -> None: ...

class TrajectoryRequest(_message.Message):
    __slots__ = ("space", "shots", "ignore")
    SPACE_FIELD_NUMBER: _ClassVar[int]
    SHOTS_FIELD_NUMBER: _ClassVar[int]
    IGNORE_FIELD_NUMBER: _ClassVar[int]
    space: Space
    shots: _containers.RepeatedCompositeFieldContainer[Shot]
    ignore: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, space: _Optional[_Union[Space, _Mapping]] = ..., shots: _Optional[_Iterable[_Union[Shot, _Mapping]]] = ..., ignore: _Optional[_Iterable[str]] = ...) -> None: ...

class Shot(_message.Message):
    __slots__ = ("to", "arc", "radius", "hits")
    FROM_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    ARC_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    to: _value_pb2.Vector
    arc: Arc
    radius: float
    hits: int
    def __init__(self, to: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., arc: _Optional[_Union[Arc, _Mapping]] = ..., radius: _Optional[float] = ..., hits: _Optional[int] = ..., **kwargs) -> None: ...

class Arc(_message.Message):
    __slots__ = ("velocity", "gravity", "drag", "time")
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    DRAG_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    velocity: _value_pb2.Vector
    gravity: _value_pb2.Vector
    drag: float
    time: float
    def __init__(self, velocity: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., gravity: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., drag: _Optional[float] = ..., time: _Optional[float] = ...) -> None: ...

class TrajectoryResponse(_message.Message):
    __slots__ = ("shots",)
    SHOTS_FIELD_NUMBER: _ClassVar[int]
    shots: _containers.RepeatedCompositeFieldContainer[Hits]
    def __init__(self, shots: _Optional[_Iterable[_Union[Hits, _Mapping]]] = ...) -> None: ...

class Hits(_message.Message):
    __slots__ = ("hits", "error")
    HITS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    hits: _containers.RepeatedCompositeFieldContainer[Hit]
    error: str
    def __init__(self, hits: _Optional[_Iterable[_Union[Hit, _Mapping]]] = ..., error: _Optional[str] = ...) -> None: ...

class Hit(_message.Message):
    __slots__ = ("object", "point", "normal", "distance", "time")
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    NORMAL_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    object: str
    point: _value_pb2.Vector
    normal: _value_pb2.Vector
    distance: float
    time: float
    def __init__(self, object: _Optional[str] = ..., point: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., normal: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., distance: _Optional[float] = ..., time: _Optional[float] = ...) -> None: ...

class LosRequest(_message.Message):
    __slots__ = ("space", "lookers", "targets", "fov", "range", "ignore")
    SPACE_FIELD_NUMBER: _ClassVar[int]
    LOOKERS_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    FOV_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    IGNORE_FIELD_NUMBER: _ClassVar[int]
    space: Space
    lookers: _containers.RepeatedCompositeFieldContainer[Viewpoint]
    targets: _containers.RepeatedCompositeFieldContainer[Viewpoint]
    fov: float
    range: float
    ignore: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, space: _Optional[_Union[Space, _Mapping]] = ..., lookers: _Optional[_Iterable[_Union[Viewpoint, _Mapping]]] = ..., targets: _Optional[_Iterable[_Union[Viewpoint, _Mapping]]] = ..., fov: _Optional[float] = ..., range: _Optional[float] = ..., ignore: _Optional[_Iterable[str]] = ...) -> None: ...

class Viewpoint(_message.Message):
    __slots__ = ("point", "body", "facing")
    POINT_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    FACING_FIELD_NUMBER: _ClassVar[int]
    point: _value_pb2.Vector
    body: str
    facing: _value_pb2.Vector
    def __init__(self, point: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., body: _Optional[str] = ..., facing: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ...) -> None: ...

class LosResponse(_message.Message):
    __slots__ = ("sightings",)
    SIGHTINGS_FIELD_NUMBER: _ClassVar[int]
    sightings: _containers.RepeatedCompositeFieldContainer[Sighting]
    def __init__(self, sightings: _Optional[_Iterable[_Union[Sighting, _Mapping]]] = ...) -> None: ...

class Sighting(_message.Message):
    __slots__ = ("visibility", "blocker", "error")
    VISIBILITY_FIELD_NUMBER: _ClassVar[int]
    BLOCKER_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    visibility: Visibility
    blocker: str
    error: str
    def __init__(self, visibility: _Optional[_Union[Visibility, str]] = ..., blocker: _Optional[str] = ..., error: _Optional[str] = ...) -> None: ...

class PathRequest(_message.Message):
    __slots__ = ("space", "trips", "walker", "flier")
    SPACE_FIELD_NUMBER: _ClassVar[int]
    TRIPS_FIELD_NUMBER: _ClassVar[int]
    WALKER_FIELD_NUMBER: _ClassVar[int]
    FLIER_FIELD_NUMBER: _ClassVar[int]
    space: Space
    trips: _containers.RepeatedCompositeFieldContainer[Trip]
    walker: Walker
    flier: Flier
    def __init__(self, space: _Optional[_Union[Space, _Mapping]] = ..., trips: _Optional[_Iterable[_Union[Trip, _Mapping]]] = ..., walker: _Optional[_Union[Walker, _Mapping]] = ..., flier: _Optional[_Union[Flier, _Mapping]] = ...) -> None: ...

class Trip(_message.Message):
    __slots__ = ("to",)
    FROM_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    to: _value_pb2.Vector
    def __init__(self, to: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., **kwargs) -> None: ...

class Walker(_message.Message):
    __slots__ = ("radius", "height", "climb", "slope")
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    CLIMB_FIELD_NUMBER: _ClassVar[int]
    SLOPE_FIELD_NUMBER: _ClassVar[int]
    radius: float
    height: float
    climb: float
    slope: float
    def __init__(self, radius: _Optional[float] = ..., height: _Optional[float] = ..., climb: _Optional[float] = ..., slope: _Optional[float] = ...) -> None: ...

class Flier(_message.Message):
    __slots__ = ("radius", "min", "max")
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    MAX_FIELD_NUMBER: _ClassVar[int]
    radius: float
    min: _value_pb2.Vector
    max: _value_pb2.Vector
    def __init__(self, radius: _Optional[float] = ..., min: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ..., max: _Optional[_Union[_value_pb2.Vector, _Mapping]] = ...) -> None: ...

class PathResponse(_message.Message):
    __slots__ = ("routes",)
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    routes: _containers.RepeatedCompositeFieldContainer[Route]
    def __init__(self, routes: _Optional[_Iterable[_Union[Route, _Mapping]]] = ...) -> None: ...

class Route(_message.Message):
    __slots__ = ("points", "length", "complete", "gave_up", "error")
    POINTS_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_FIELD_NUMBER: _ClassVar[int]
    GAVE_UP_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    points: _containers.RepeatedCompositeFieldContainer[_value_pb2.Vector]
    length: float
    complete: bool
    gave_up: bool
    error: str
    def __init__(self, points: _Optional[_Iterable[_Union[_value_pb2.Vector, _Mapping]]] = ..., length: _Optional[float] = ..., complete: _Optional[bool] = ..., gave_up: _Optional[bool] = ..., error: _Optional[str] = ...) -> None: ...

class DescribeRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ("services",)
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    services: _containers.RepeatedCompositeFieldContainer[ServiceDescription]
    def __init__(self, services: _Optional[_Iterable[_Union[ServiceDescription, _Mapping]]] = ...) -> None: ...

class ServiceDescription(_message.Message):
    __slots__ = ("name", "description", "parameters", "requests", "outstanding")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    REQUESTS_FIELD_NUMBER: _ClassVar[int]
    OUTSTANDING_FIELD_NUMBER: _ClassVar[int]
    name: str
    description: str
    parameters: str
    requests: int
    outstanding: int
    def __init__(self, name: _Optional[str] = ..., description: _Optional[str] = ..., parameters: _Optional[str] = ..., requests: _Optional[int] = ..., outstanding: _Optional[int] = ...) -> None: ...
