"""Reports, with the keys of the commands' JSON as attributes."""

import json
from types import SimpleNamespace
from typing import Any


class Report(SimpleNamespace):
    """Its keys are attributes, and items too."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def to_dict(self) -> dict[str, Any]:
        """As plain dicts and lists, such as a row of a data frame."""
        plain: dict[str, Any] = json.loads(json.dumps(self, default=vars))
        return plain


_DECODER = json.JSONDecoder(object_hook=lambda keys: Report(**keys))


def parse(text: str) -> Any:
    return _DECODER.decode(text)
