"""Prints the trees that sgfmill reads in a file, in the shape of sgfkit's JSON nodes."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from sgfmill import sgf_grammar


def text(raw: bytes) -> str:
    return re.sub(rb"\\(.)", rb"\1", raw).decode()


def flatten(tree: Any, parent: int, nodes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    for properties in tree.sequence:
        node: dict[str, Any] = {name: list(map(text, raw)) for name, raw in properties.items()}
        if parent != len(nodes) - 1:
            node["parent"] = parent
        parent = len(nodes)
        nodes.append(node)
    for child in tree.children:
        flatten(child, parent, nodes)
    return nodes


trees = sgf_grammar.parse_sgf_collection(Path(sys.argv[1]).read_bytes())
print(json.dumps([flatten(tree, -1, []) for tree in trees]))
