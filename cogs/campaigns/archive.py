"""A campaign's way out to a file and back, and its deletion."""

import itertools

from msgspec.structs import replace

from cogs.campaigns.channels import found, name_taken, require_organiser
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card
from cogs.core.downloads import attachment
from cogs.core.markup import small
from cogs.core.table import Table, Upload
from data.files.campaigns import Export, read_campaign, write_campaign
from data.files.json_file import file_name
from data.records.base import new_id
from data.records.campaign import Campaign
from data.records.characters import Character
from data.store import campaigns, journal
from rules import limits
from rules.refusal import Refusal
from rules.text import count, shorten

_SMALL_FILE = 200_000  # bytes that are not worth a process of their own


def export(table: Table) -> Card:
    return _with_file(table, f"The campaign {table.campaign.name}", table.look(write_campaign))


def take_in(table: Table, file: Upload) -> Card:
    """An import never writes over play: it fills an untouched campaign, or becomes a new one."""
    require_organiser(table)
    raw = table.read(file, limits.CAMPAIGN_FILE)
    plain_and_small = len(raw) < _SMALL_FILE and raw[:1] != b"\x1f"
    campaign, records, entries = (table.in_thread if plain_and_small else table.in_process)(
        read_campaign, raw
    )
    if not table.caller.manager and not table.referees(campaign):
        referees = (table.user, *campaign.referees)[: limits.REFEREES]
        campaign = replace(campaign, referees=referees)
    here = table.campaign
    untouched = not journal.newest(table.ledger) and not campaigns.bodies(table.ledger)
    if untouched:
        campaign = replace(campaign, id=here.id, default=here.default, channels=here.channels)
    numbered = (f"{shorten(campaign.name, limits.NAME - 4)} {n}" for n in itertools.count(2))
    while name_taken(table, campaign):
        campaign = replace(campaign, name=next(numbered))
    if untouched:
        table.ledger.campaign = table.put(campaign)
    else:
        found(table, campaign)
    for record in records:
        table.add(record)
    campaigns.add_entries(table.ledger, entries)
    table.log(kind="final")
    characters = count(sum(isinstance(each, Character) for each in records), "character")
    lines = [f"{characters} and {count(len(entries), 'journal entry', 'journal entries')}."]
    if not untouched:
        lines.append(small(f"{here.name} is kept as it was; /campaign use brings it back."))
    return Card(f"This channel now plays {campaign.name}", lines)


def confirm_deletion(table: Table) -> Card:
    if not (newest := journal.newest(table.ledger)):
        raise Refusal("This campaign is empty, so there is nothing to delete; just start playing.")
    name = table.campaign.name
    confirm = Button(f"Delete {shorten(name, 25)}", delete.to(table.campaign.id, newest), "danger")
    exported = table.look(write_campaign)
    warning = "Its sheets, preparation and journal go for good, for everyone. Here is its export."
    return _with_file(table, f"Delete the campaign {name}?", exported, warning, confirm)


@action("campaign-delete", referee=True)
def delete(table: Table, id: int, entry: int) -> Card:
    """The first campaign comes back empty with the same id, so an entry tells the two apart."""
    if id != table.campaign.id or not journal.entry(table.ledger, entry):
        raise gone()
    exported = table.look(write_campaign)
    if exported.newest != journal.newest(table.ledger):
        raise Refusal("Someone played just now, so I deleted nothing; press the button again.")
    campaign = table.campaign
    card = _with_file(table, f"{campaign.name} is deleted", exported)
    others = [each for each in table.ledger.campaigns() if each.id != campaign.id]
    table.delete(campaign)
    if campaign.default and others:
        fresh = replace(Campaign.first(), id=new_id())
        table.add(
            replace(fresh, name=f"{fresh.name} {fresh.id % 1000}")
            if name_taken(table, fresh)
            else fresh
        )
    campaigns.wipe(table.ledger)
    table.log_nobody()
    table.posts.append(Card(f"{table.caller.name} deleted the campaign {campaign.name}"))
    return card


def _with_file(
    table: Table, title: str, exported: Export, warning: str = "", *buttons: Button
) -> Card:
    file = attachment(table, file_name(table.campaign.name, "campaign.json"), exported.content)
    lines = [
        *filter(None, [warning]),
        "/campaign import reads this file. It holds the referees' secrets.",
    ]
    if exported.entries_left_out:
        lines.append(
            f"To fit, it leaves out the oldest {exported.entries_left_out:,} journal entries."
        )
    return Card(title, lines, [buttons], private=True, files=[file])
