"""The command for each next step that a rule may ask for."""

from cogs.core.markup import small
from rules.refusal import Refusal, Remedy

_COMMANDS: dict[Remedy, str] = {
    "sheet": "Open the sheet with /sheet.",
    "correct": "Change the sheet with /character edit.",
    "repair": "Repair it with /item repair.",
    "coins": "Add coins with /coins add.",
    "gain": "Add to the sheet with /hero gain.",
    "lose": "Take from the sheet with /hero lose.",
    "pfs": "Add pfs:true to /hit, /dex or /wit.",
    "new hero": "Roll one with /hero new.",
}


def with_command(reason: Refusal) -> str:
    return f"{reason}\n{small(_COMMANDS[reason.remedy])}" if reason.remedy else str(reason)
