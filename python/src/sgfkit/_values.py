"""The value of a property that has several."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final


@final
class FirstValue(str):
    """The first value, which carries the others so that `node[p] = node[p]` loses none."""

    values: list[str]

    def __new__(cls, values: Sequence[str]) -> FirstValue:
        first = super().__new__(cls, values[0])
        first.values = list(values)
        return first

    def __reduce__(self) -> tuple[type[FirstValue], tuple[list[str]]]:
        return FirstValue, (self.values,)
