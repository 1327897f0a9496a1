"""The buttons that send a referee their own NPCs, locations or tables as a file."""

from collections.abc import Sequence

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, File, referee_card
from cogs.core.context import Context
from cogs.prepared import tables
from cogs.prepared.preparation import LOCATIONS, NPCS
from data.formats import exports
from data.formats.json_file import file_name
from data.records.tables import ImportKind
from data.repositories import tables as stored
from rules import limits
from rules.language import tr, trn
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.tables.table import RollTable
from rules.text import fold


def button(what: ImportKind) -> Button:
    return Button(tr("Export yours"), export_all.to(what))


@action("export-prepared", referee=True)
def export_all(ctx: Context, what: str) -> Card:
    name = ctx.campaign.name
    if what == "npc":
        return _card(ctx, "npc", name, [each.entry for each in NPCS.own(ctx).values()])
    if what == "location":
        return _card(ctx, "location", name, [each.entry for each in LOCATIONS.own(ctx).values()])
    own = [each for each in tables.visible(ctx).values() if each.kept and what == "table"]
    return _card(ctx, "table", name, [stored.whole(ctx.ledger, each) for each in own])


@action("table-export", referee=True)
def export_table(ctx: Context, id: int) -> Card:
    """With those of the campaign's own that it rolls on."""
    first, every = tables.by_id(ctx, id), tables.visible(ctx)
    reached = [first]
    for outer in reached:
        inner = (every.get(fold(name)) for name in outer.table.nested)
        seen = {each.id for each in reached}
        reached += [each for each in inner if each and each.kept and each.id not in seen]
    return _card(ctx, "table", first.name, [stored.whole(ctx.ledger, each) for each in reached])


def _card(
    ctx: Context, what: ImportKind, name: str, entries: Sequence[Monster | Location | RollTable]
) -> Card:
    if not entries:
        raise gone()
    content = exports.written(what, entries)
    if len(content) > min(ctx.caller.file_limit, limits.ROLL_TABLE_FILE):
        raise Refusal(
            tr("That is too large for one file; export one table, or use \v/campaign export.")
        )
    said = trn(
        "The file holds {n} entry, secrets and all. Send it to {command} in any campaign.",
        "The file holds {n} entries, secrets and all. Send it to {command} in any campaign.",
        len(entries),
        command=f"\v/{what} import",
    )
    file = File(file_name(name, f"{what}s.json"), content)
    return referee_card(tr("Exported"), [said], fresh=True, files=[file])
