"""What every report can do, and how one is made from JSON."""

import functools
import json
import typing
from typing import Any


class Report:
    """Its keys are attributes, and items too."""

    def __init__(self, **keys: Any) -> None:
        vars(self).update(keys)

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and vars(self) == vars(other)

    def __repr__(self) -> str:
        keys = ", ".join(f"{key}={value!r}" for key, value in vars(self).items())
        return f"{type(self).__name__}({keys})"

    def to_dict(self) -> dict[str, Any]:
        """As plain dicts and lists, such as a row of a data frame."""
        return {key: _plain(value) for key, value in vars(self).items()}


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(one) for one in value]
    return value.to_dict() if isinstance(value, Report) else value


def _report_in(hint: Any) -> type[Report] | None:
    """The class in a hint such as `list[Finding] | None`."""
    if typing.get_origin(hint) is None:
        return hint if isinstance(hint, type) and issubclass(hint, Report) else None
    return next(filter(None, map(_report_in, typing.get_args(hint))), None)


@functools.cache
def _nested(kind: Any) -> dict[str, type[Report]]:
    hints = typing.get_type_hints(kind).items()
    return {key: inner for key, hint in hints if (inner := _report_in(hint))}


def _build(kind: Any, value: Any) -> Any:
    if not isinstance(value, dict):
        return value and [_build(kind, one) for one in value]
    for key, inner in _nested(kind).items():
        if key in value:
            value[key] = _build(inner, value[key])
    report = kind()
    report.__dict__ = value
    return report


def from_json(kind: type[Report], text: str) -> Any:
    """One report, or a list of them."""
    return _build(kind, json.loads(text))
