"""What other people's programs and posted buttons can rely on.

`python -m tests.released > tests/releases/COMMIT.json` takes a release's snapshot, which is never
edited afterwards.
"""

import argparse
import json

from bot.cli import main as shell
from bot.hosting import settings
from cogs.catalogue import all_commands
from cogs.core.actions import ACTIONS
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


if __name__ == "__main__":
    snapshot = {
        "commands": options(),
        "actions": actions(),
        "flags": flags(),
        "settings": settings.NAMES,
        "limits": {name: value for name, value in vars(limits).items() if type(value) is int},
    }
    print(json.dumps(snapshot, indent=0, sort_keys=True))
