"""What other people's programs and posted buttons can rely on.

`python -m tests.released > tests/releases/COMMIT.json` takes a release's snapshot, which is never
edited afterwards.
"""

import argparse
import importlib
import inspect
import json
import pkgutil

from bot import settings, shell
from cogs.catalogue import all_commands
from cogs.core.actions import ACTIONS, Action
from cogs.core.commands import described
from rules import limits


def options():
    return {
        name: {
            each.name: {
                "type": each.type.__name__,
                "required": each.required,
                "least": each.least,
                "most": each.most,
                "choices": list(each.choices),
            }
            for each in described(command).options.values()
        }
        for name, command in all_commands().items()
    }


def actions():
    return {name: [each.__name__ for each in action.types] for name, action in ACTIONS.items()}


def flags(parser=None):
    parser = parser or shell._parser()
    found = {parser.prog: []}
    for each in parser._actions:
        if isinstance(each, argparse._SubParsersAction):
            for below in each.choices.values():
                found |= flags(below)
        else:
            found[parser.prog] += each.option_strings or [each.dest]
    return found


def arguments(thing):
    """As in a signature: `*name` takes the rest, `.name` is by keyword, `name=` has a default."""
    if isinstance(thing, Action):
        thing = thing.handler
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):  # a property, a command or a plain exception
        return None
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "."}
    return " ".join(
        marks.get(each.kind.name, "") + each.name + "=" * (each.default is not each.empty)
        for each in parameters
    )


def _python():
    found = {}
    for package in "bot", "cogs", "data", "rules":
        for each in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            if not each.name.endswith((".__main__", ".migrations.env")):
                found[each.name] = dict(_public(importlib.import_module(each.name)))
    return found


def _public(module):
    for name, thing in vars(module).items():
        defined = thing.handler if isinstance(thing, Action) else thing
        if name[0] == "_" or not callable(defined) or defined.__module__ != module.__name__:
            continue
        yield name, arguments(thing)
        for part, member in vars(thing).items() if inspect.isclass(thing) else ():
            if part[0] != "_" and (callable(member) or isinstance(member, classmethod | property)):
                yield f"{name}.{part}", arguments(getattr(thing, part))


if __name__ == "__main__":
    snapshot = {
        "commands": options(),
        "actions": actions(),
        "flags": flags(),
        "settings": settings.NAMES,
        "limits": {name: value for name, value in vars(limits).items() if type(value) is int},
        "python": _python(),
    }
    print(json.dumps(snapshot, indent=0, sort_keys=True))
