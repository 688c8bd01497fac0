"""Python's values as a script's, and back."""

import math
import numbers
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from dramaturg.v1 import value_pb2

MAX_DEPTH = 32


class Vector(NamedTuple):
    """Three numbers. For angles they are yaw, pitch and roll."""

    x: float
    y: float
    z: float


Value: TypeAlias = "bool | float | str | Vector | Sequence[Value]"
"""What a script can be given. Any sequence other than a `Vector` or a `str` becomes a list."""


def encode(value: Value, depth: int = 0) -> value_pb2.Value:
    if isinstance(value, bool):
        return value_pb2.Value(bool=value)
    if isinstance(value, str):
        return value_pb2.Value(text=value)
    if isinstance(value, numbers.Real):
        return value_pb2.Value(number=finite(float(value)))
    if isinstance(value, Vector):
        x, y, z = triple(value)
        return value_pb2.Value(vector=value_pb2.Vector(x=x, y=y, z=z))
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        if depth == MAX_DEPTH:
            raise ValueError(f"lists may lie at most {MAX_DEPTH} deep")
        items = [encode(item, depth + 1) for item in value]
        return value_pb2.Value(list=value_pb2.List(items=items))
    raise TypeError(
        f"a script takes a number, a str, a bool, a Vector or a list, not {type(value).__name__}"
    )


def decode(value: value_pb2.Value) -> Value:
    match value.WhichOneof("kind"):
        case "vector":
            return Vector(value.vector.x, value.vector.y, value.vector.z)
        case "list":
            return [decode(item) for item in value.list.items]
        case "bool":
            return value.bool
        case "text":
            return value.text
        case _:
            return value.number


def triple(values: Iterable[float]) -> list[float]:
    vector = [finite(value) for value in values]
    if len(vector) != 3:
        raise ValueError(f"a vector has three numbers, not {len(vector)}")
    return vector


def finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError(f"a script's numbers are finite, and {number} is not")
    return float(number)
