"""YAML as lists, blocks and text. No value is converted, so `no`, `01` and `1:30` stay as typed."""

import re
from collections import Counter
from itertools import count
from pathlib import PurePath
from typing import Any

from data.formats.json_file import is_json, mended, read_json
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, clean_lines, shorten

_KEY = re.compile(r"(?m)^[ -]*[a-z_]+:(?: |$)")
_STARTS_SO = re.compile(r"(?:(?:---|#.*)?\n)*+(?:- )?[a-z_]+:(?: |\n)")
_ANCHOR = re.compile(r"(?m)(?:(?<=[:,-] )|(?<=\[))([&*])([\w.-]++)(?=[ ,\]}]|$)")
_NESTED = re.compile(r"(?m):\n(?: +\S|- )")


def is_yaml(text: str, file_name: str) -> bool:
    suffix = PurePath(file_name).suffix.lower()
    if suffix not in ("", ".txt"):
        return suffix in (".yaml", ".yml")
    return bool(_STARTS_SO.match(text) and _NESTED.search(text)) and len(_KEY.findall(text)) > 1


def tree_in(text: str, file_name: str) -> Any:
    """None, unless it is YAML or JSON."""
    if is_yaml(text, file_name):
        return read_yaml(text)
    return read_json(mended(text), "a table", str) if is_json(text) else None


def read_yaml(text: str) -> Any:
    """A file of several documents is a list of them."""
    import yaml  # here, so that only a worker pays its memory

    values, letters = count(1), 0
    text = _with_plain_anchors(text)

    def value(node: yaml.Node, depth: int) -> Any:
        """An alias is counted each time that it is used."""
        nonlocal letters
        _check_depth(depth)
        limits.up_to(
            next(values),
            limits.YAML_VALUES,
            "The limit is {limit} values in a YAML file, with its aliases written out; split it.",
        )
        if isinstance(node, yaml.ScalarNode):
            letters += len(node.value)
            limits.up_to(
                letters,
                limits.ROLL_TABLE_FILE,
                "The limit is {limit} characters in a YAML file, with its aliases written out; "
                "split it.",
            )
            return None if node.tag.endswith(":null") else clean_lines(node.value).strip()
        if isinstance(node, yaml.SequenceNode):
            return [value(each, depth + 1) for each in node.value]
        block: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        uses: Counter[str] = Counter()
        for key, each in node.value:
            name, held = clean(str(value(key, depth + 1) or "")), value(each, depth + 1)
            if name == "<<":
                for other in held if isinstance(held, list) else [held]:
                    merged = (other if isinstance(other, dict) else {}) | merged
            elif name in block and block[name] == held:
                continue
            elif name in block and isinstance(held, list | dict) and not name[:1].isdecimal():
                uses[name] += 1  # a second table or monster of that name
                block[f"{name} #{uses[name] + 1}"] = held
            elif name in block:
                raise Refusal(
                    tr(
                        "Line {line} gives “{name}” a second time; remove one.",
                        line=key.start_mark.line + 1,
                        name=shorten(name),
                    )
                )
            else:
                block[name] = held
        return merged | block

    try:
        depth = 0
        for event in yaml.parse(text, yaml.CSafeLoader):  # composing would overflow the stack
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            _check_depth(depth)
        documents = [value(each, 0) for each in yaml.compose_all(text, yaml.CSafeLoader)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Refusal(
            tr(
                "Line {line} is not YAML ({cause}); correct it, or put its text in quotes.",
                line=mark.line + 1 if mark else 1,
                cause=shorten(clean(str(getattr(error, "problem", error))), 100),
            )
        ) from None
    documents = [each for each in documents if each]
    return documents[0] if len(documents) == 1 else documents


def _with_plain_anchors(text: str) -> str:
    """YAML allows an anchor's name to hold a dot, or to be used again. The library does not."""
    uses = Counter(name for mark, name in _ANCHOR.findall(text) if mark == "&")
    latest: dict[str, int] = {}

    def renamed(found: re.Match[str]) -> str:
        mark, name = found.groups()
        if mark == "&" and (uses[name] > 1 or "." in name):
            latest[name] = found.start()
        return f"{mark}at-{latest[name]}" if name in latest else found[0]

    return _ANCHOR.sub(renamed, text) if uses else text


def _check_depth(depth: int) -> None:
    limits.up_to(
        depth,
        limits.NESTING,
        "The limit is {limit} levels in a YAML file; check it is the right file.",
    )
