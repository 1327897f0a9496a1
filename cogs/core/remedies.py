"""The command for each next step that a rule may ask for."""

from cogs.core.markup import small
from rules.language import Marked, later, tr
from rules.refusal import Refusal, Remedy

_COMMANDS: dict[Remedy, Marked] = {
    "sheet": later("Open the sheet with \v/sheet."),
    "correct": later("Change the sheet with \v/character edit."),
    "repair": later("Repair it with \v/item repair."),
    "coins": later("Add coins with \v/coins add."),
    "gain": later("Add to the sheet with \v/hero gain."),
    "lose": later("Take from the sheet with \v/hero lose."),
    "pfs": later("Add pfs:true to \v/hit, \v/dex or \v/wit."),
    "new hero": later("Roll one with \v/hero new."),
}


def with_command(reason: Refusal) -> str:
    return f"{reason}\n{small(tr(_COMMANDS[reason.remedy]))}" if reason.remedy else str(reason)
