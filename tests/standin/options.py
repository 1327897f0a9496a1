"""What Discord's own client does with typing: find the command, check and encode its values."""

import re

from tests.standin import limits
from tests.standin.messages import File, choose

STRING, INTEGER, BOOLEAN, NUMBER, ATTACHMENT = 3, 4, 5, 10, 11


def find(commands, line):
    """The registered command a line names, as a path from the top, and the rest of the line."""
    path, level, rest = [], commands, line.removeprefix("/")
    while level:
        word, _, rest = rest.lstrip().partition(" ")
        names = {each["name"]: each for each in level}
        assert word in names, f"{line!r} is not registered: expected one of {sorted(names)}"
        path.append(names[word])
        level = [each for each in names[word].get("options") or () if each["type"] in (1, 2)]
    assert path, "no commands are registered"
    return path, rest


def declared(path):
    return {option["name"]: option for option in path[-1].get("options") or ()}


def parse(path, text):
    """Read `luck:3 reason:the long jump`."""
    options = declared(path)
    names = "|".join(map(re.escape, options)) or "(?!)"
    before, *pieces = re.split(rf"(?:^|\s)({names}):", text)
    assert not before.strip(), f"{before!r} is not one of the options {list(options)}"
    readers = {INTEGER: int, NUMBER: float, BOOLEAN: lambda word: _TRUTH[word.lower()]}
    return {
        name: readers.get(options[name]["type"], str)(value.strip())
        for name, value in zip(pieces[::2], pieces[1::2], strict=True)
    }


_TRUTH = {"true": True, "false": False}


def check(path, values):
    """Fail the test if Discord's client would not let these values be sent."""
    options = declared(path)
    for name, option in options.items():
        assert name in values or not option.get("required"), f"option {name} is required"
    for name, value in values.items():
        assert name in options, f"{name} is not one of the options {list(options)}"
        option = options[name]
        kinds = {STRING: [str], INTEGER: [int], BOOLEAN: [bool], NUMBER: [int, float]}
        kinds[ATTACHMENT] = [File]
        if choices := option.get("choices"):
            assert any(value in (each["name"], each["value"]) for each in choices), (
                f"{name}: {value!r} is not one of {choices}"
            )
        elif option["type"] not in kinds:
            assert hasattr(value, "id"), f"{name} takes a member, role or channel"
        else:
            assert type(value) in kinds[option["type"]], f"{name}: {value!r} has the wrong type"
            if option["type"] == STRING:
                least, most = option.get("min_length") or 1, option.get("max_length") or 6000
                assert least <= len(value) <= most, f"{name} takes {least} to {most} characters"
            elif option["type"] in (INTEGER, NUMBER):
                least = option.get("min_value", -limits.LARGEST_INTEGER)
                most = option.get("max_value", limits.LARGEST_INTEGER)
                assert least <= value <= most, f"{name} takes {least} to {most}"


def encode(path, values, resolve, focused=None):
    """The `data` of a command. `resolve` turns a member, role, channel or file into its id."""
    options, sent = declared(path), []
    for name, value in values.items():
        option = options.get(name, {"type": STRING})
        if not isinstance(value, str | int | float):
            value = resolve(value)
        value = next((c["value"] for c in option.get("choices") or () if c["name"] == value), value)
        sent.append({"name": name, "type": option["type"], "value": value})
        if name == focused:
            sent[-1]["focused"] = True
    for level in reversed(path[1:]):
        sent = [{"name": level["name"], "type": level["type"], "options": sent}]
    return {"id": path[0]["id"], "name": path[0]["name"], "type": 1, "options": sent}


def picked(menu, wanted, resolve):
    """The values a menu sends for these labels, members, roles or channels."""
    if "options" not in menu:
        return [resolve(each) for each in wanted]
    return [choose(label, menu["options"])["value"] for label in wanted]


def fill(part, values, resolve, checked):
    """One component of a submitted form. An untouched field sends its default."""
    kind = part["type"]
    sent = {"type": kind, "id": part.get("id", 0)}
    if kind == limits.LABEL:
        return sent | {"component": fill(part["component"], values, resolve, checked)}
    if kind == limits.ROW:
        return sent | {"components": [fill(part["components"][0], values, resolve, checked)]}
    if kind == limits.TEXT:
        return sent
    name = sent["custom_id"] = part["custom_id"]
    if kind == limits.CHECKBOX:
        return sent | {"value": values.get(name, part.get("default", False))}
    if kind == limits.TEXT_INPUT:
        value = str(values.get(name, part.get("value") or ""))
        least, most = part.get("min_length") or 1, part.get("max_length") or 4000
        sent["value"] = value
    else:
        value = [each["value"] for each in part.get("options", ()) if each.get("default")]
        if name in values:
            wanted = values[name] if isinstance(values[name], list | tuple) else [values[name]]
            value = picked(part, wanted, resolve) if checked else list(wanted)
        least = part.get("min_values") or 1
        most = part.get("max_values") or (10 if kind == limits.CHECKBOXES else 1)
        sent |= {"value": next(iter(value), None)} if kind == limits.RADIOS else {"values": value}
    if checked and (value or part.get("required", True)):
        assert least <= len(value) <= most, f"field {name} takes {least} to {most}: {value!r}"
    return sent
