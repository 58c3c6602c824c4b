"""Gymnasium's spaces as JSON Schema, and their values as JSON."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

Schema = dict[str, Any]

# A longer vector gets one schema for all its items, and not one for each.
MOST_LISTED_ITEMS = 64


def schema_of(space: spaces.Space[Any]) -> Schema:
    match space:
        case spaces.Discrete():
            return {"type": "integer", "minimum": int(space.start), "maximum": int(space.start + space.n - 1)}
        case spaces.Box():
            return _array_schema(space.low, space.high)
        case spaces.MultiDiscrete():
            return _array_schema(space.start, space.start + space.nvec - 1)
        case spaces.MultiBinary():
            return _array_schema(np.zeros(space.shape, int), np.ones(space.shape, int))
        case spaces.Text():
            return {"type": "string", "minLength": space.min_length, "maxLength": space.max_length}
        case spaces.Dict():
            properties = {name: schema_of(part) for name, part in space.items()}
            return {"type": "object", "properties": properties, "required": list(properties)}
        case spaces.Tuple():
            return _list_schema(len(space), prefixItems=[schema_of(part) for part in space])
        case spaces.Sequence():
            return {"type": "array", "items": schema_of(space.feature_space)}
        case spaces.OneOf():
            choices = [[{"const": index}, schema_of(part)] for index, part in enumerate(space.spaces)]
            return {"anyOf": [_list_schema(2, prefixItems=choice) for choice in choices]}
    return {}


def _list_schema(length: int, **items: Any) -> Schema:
    return {"type": "array", "minItems": length, "maxItems": length, **items}


def _array_schema(low: Any, high: Any) -> Schema:
    if low.ndim == 0:
        bounds = {"minimum": low.item(), "maximum": high.item()}
        finite = {name: bound for name, bound in bounds.items() if math.isfinite(bound)}
        return {"type": "number" if low.dtype.kind == "f" else "integer", **finite}
    is_even = (low == low[0]).all() and (high == high[0]).all()
    if is_even or len(low) > MOST_LISTED_ITEMS:
        return _list_schema(len(low), items=_array_schema(low.min(axis=0), high.max(axis=0)))
    return _list_schema(len(low), prefixItems=[_array_schema(*each) for each in zip(low, high, strict=True)])


def from_json(space: spaces.Space[Any], value: Any) -> Any:
    """Raises TypeError, ValueError or LookupError if the value has another shape."""
    match space:
        case spaces.Discrete():
            return int(_whole(np.asarray(value)))
        case spaces.Box() | spaces.MultiDiscrete() | spaces.MultiBinary():
            array = np.asarray(value, dtype=float)
            return (array if np.dtype(space.dtype).kind == "f" else _whole(array)).astype(space.dtype)
        case spaces.Dict():
            return {name: from_json(part, value[name]) for name, part in space.items()}
        case spaces.Tuple():
            return tuple(from_json(part, item) for part, item in zip(space, value, strict=True))
        case spaces.Sequence():
            items = tuple(from_json(space.feature_space, item) for item in value)
            return np.array(items) if space.stack else items
        case spaces.OneOf():
            return np.int64(value[0]), from_json(space.spaces[value[0]], value[1])
    return value


def _whole(array: Any) -> Any:
    if not np.all(array == np.floor(array)):
        raise ValueError("A whole number is needed.")
    return array


def to_json(value: Any) -> Any:
    """JSON has no infinity and no NaN, so those become texts, as does any object of another type."""
    if isinstance(value, np.ndarray | np.generic):
        is_plain = value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if is_plain else to_json(value.tolist())
    if isinstance(value, dict):
        return {str(name): to_json(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
