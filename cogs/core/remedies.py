"""The command for each next step that a rule may ask for."""

from cogs.core.markup import small
from rules.refusal import Refusal, Remedy

_COMMANDS: dict[Remedy, str] = {
    "sheet": "Open the sheet with \v/sheet.",
    "correct": "Change the sheet with \v/character edit.",
    "repair": "Repair it with \v/item repair.",
    "coins": "Add coins with \v/coins add.",
    "gain": "Add to the sheet with \v/hero gain.",
    "lose": "Take from the sheet with \v/hero lose.",
    "pfs": "Add pfs:true to \v/hit, \v/dex or \v/wit.",
    "new hero": "Roll one with \v/hero new.",
}


def with_command(reason: Refusal) -> str:
    return f"{reason}\n{small(_COMMANDS[reason.remedy])}" if reason.remedy else str(reason)
