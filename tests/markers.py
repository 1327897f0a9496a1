"""Putting a marker in every field whose type says that it holds a secret."""

from functools import cache
from typing import Annotated, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from rules.secrecy import Barred, Secret, barred


@cache
def _fields(struct):
    hints = get_type_hints(struct, include_extras=True)
    return {name: hints[name] for name in struct.__struct_fields__}


def _within(hint):
    yield hint
    for each in get_args(hint)[: 1 if get_origin(hint) is Annotated else None]:
        yield from _within(each)


def _secrecy(hint):
    return next((each for each in _within(hint) if each in (Secret, Barred)), None)


def secret_fields(struct, seen=()):
    """As "Key.notes", for a struct and all that it can hold."""
    for name, hint in _fields(struct).items():
        if _secrecy(hint):
            yield f"{struct.__name__}.{name}"
        for each in _within(hint):
            if isinstance(each, type) and issubclass(each, Struct) and each not in seen:
                yield from secret_fields(each, (*seen, struct))


def marked(value, reached, hint=None, field=""):
    """A copy with `zzsecret…` in each Secret and `||zzbarred…||` in each Barred that has text."""
    if isinstance(value, Struct):
        kind = type(value)
        parts = {
            name: marked(getattr(value, name), reached, hint, f"{kind.__name__}.{name}")
            for name, hint in _fields(kind).items()
        }
        return replace(value, **parts)
    if type(value) is tuple:
        return tuple(marked(each, reached, hint, field) for each in value)
    if type(value) is dict:
        return {key: marked(each, reached, hint, field) for key, each in value.items()}
    if not (isinstance(value, str) and value and (secrecy := _secrecy(hint))):
        return value
    reached.add(field)
    word = f"zz{secrecy.__name__}{field.replace('.', '')}".lower()
    if word in value or len(value) + len(word) + 5 > _most(hint):
        return value
    return f"{value} {word}" if secrecy is Secret else barred(value, word)


def _most(hint):
    texts = [each for each in _within(hint) if get_origin(each) is Annotated]
    bounds = [each.__metadata__[0] for each in texts if get_args(each)[0] in (Secret, Barred)]
    return min((each.max_length for each in bounds), default=10**6)
