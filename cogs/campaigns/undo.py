"""/undo: putting records back as a journal entry found them."""

from typing import Annotated

import msgspec
from discord.ext.commands import Cog

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.markup import bold, small
from cogs.core.table import Person, Table
from cogs.gamebook.attempts import attempt_card
from cogs.gamebook.words import counters
from cogs.ozr import saves, words
from cogs.ozr.harm import harm_card
from cogs.referee import calls
from cogs.referee.encounters import fight
from cogs.sheets.characters import sheet_file
from data.records.base import EVERYONE, KINDS, Record
from data.records.characters import Character, Save
from data.records.entry import Change, Entry
from data.records.gamebook import Attempt
from data.records.referee import Call, Encounter
from data.store import journal
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import shorten

_LOOKED_BACK = 20  # entries, for a change that lies behind some rolls
_REOPENED = 3  # cards at most


class Undo(Cog):
    @command("Take back your last change; again to go further back")
    def undo(
        self,
        table: Table,
        player: Annotated[Person | None, Option("For referees: whose last change or roll")] = None,
    ) -> Card:
        author = player or table.person
        if author.id != table.user:
            table.require_referee()
        entries = journal.undoable(table.ledger, author.id, _LOOKED_BACK)
        if not entries and player and not table.player(player.id):
            raise Refusal(f"{player.name} has not played here; name a player, not a character.")
        if not entries:
            other = "; name a “player” to undo theirs" if table.referee else "; see /journal show"
            raise Refusal(f"{author.name} has nothing left to undo here{other}.")
        if entries[0].kind == "roll" and not table.referee:
            sentence = (
                "Your last action was a roll, which only a referee can take back; ask a referee."
            )
            raise Detour(sentence, *_change_behind(table, entries))
        return take_back(table, entries[0].id)


@action("undo")
def take_back(table: Table, id: int) -> Card:
    entry = journal.entry(table.ledger, id)
    if not entry or not entry.undoable:
        raise gone()
    shared = any(KINDS[change.kind].shared_owner() is not None for change in entry.changes)
    if entry.author != table.user or entry.kind == "roll" or entry.secret or shared:
        table.require_referee()
    for change in entry.changes:
        if not table.ledger.stands(change):
            raise _overtaken(table, change)
    _require_nothing_rests_on(table, entry)
    files = [sheet_file(each) for each in _made_by(table, entry)]
    lines = _restore(table, entry)
    if files:
        lines.append(small("/character import reads this file."))
    journal.mark_undone(table.ledger, entry)
    hidden = entry.private or not entry.text
    # The entry itself stays in the journal, struck out, so this one need not repeat it.
    table.log("" if hidden else f"{table.caller.name} takes something back", kind="final")
    if entry.kind == "roll":
        lines.append(small("The dice stay in the journal."))
    told = (
        _gist(entry, 150) if entry.author == table.user or not entry.private else "a private roll"
    )
    return Card(f"Taken back: {told}", lines, private=hidden, fresh=True, files=files)


def _change_behind(table: Table, entries: list[Entry]) -> list[Button]:
    """A button for the latest change, unless one stray tap on it would cost a sheet."""
    change = next((each for each in entries if each.kind == "change"), None)
    if not change or _made_by(table, change):
        return []
    return [Button(f"Undo: {_gist(change, 30)}", take_back.to(change.id))]


def _overtaken(table: Table, change: Change) -> Refusal:
    record = table.get(KINDS[change.kind], change.id)
    what = f"{record.name}'s sheet" if isinstance(record, Character) else f"That {change.kind}"
    player = table.name_of(record.owner) if record and record.owner > 0 else ""
    how = (
        f"/undo player:{player}" if player and table.referee else "/journal show tells whose it is"
    )
    return Refusal(f"{what} has changed again since; undo the later change first ({how}).")


def _require_nothing_rests_on(table: Table, entry: Entry) -> None:
    """Later play may depend on a record without having changed it."""
    for change in entry.changes:
        call = change.kind == Call.kind and not change.before and table.get(Call, change.id)
        if call and calls.roll_of(table, call).saves:
            raise Refusal("Saves have been rolled for it; first /undo each, naming its player.")
        if change.kind == Encounter.kind and change.before:
            channel = msgspec.json.decode(change.before, type=Encounter).channel
            others = (each for each in table.owned(Encounter, EVERYONE) if each.id != change.id)
            if any(each.channel == channel for each in others):
                raise Refusal("Another encounter has begun in that channel; end it first.")


def _made_by(table: Table, entry: Entry) -> list[Character]:
    made = (each for each in entry.changes if each.kind == Character.kind and not each.before)
    return [character for each in made if (character := table.get(Character, each.id))]


def _gist(entry: Entry, width: int) -> str:
    return shorten((entry.text or entry.secret or "the last step").partition("\n")[0], width)


def _restore(table: Table, entry: Entry) -> list[str]:
    """Returns how each sheet changes, and posts again any choice that is open once more."""
    pairs = [(table.get(KINDS[c.kind], c.id), table.ledger.restore(c)) for c in entry.changes]
    cards = (card for now, was in pairs if was and (card := _reopened(table, now, was)))
    table.posts += list(cards)[:_REOPENED]
    lines = []
    for now, was in pairs:
        if isinstance(now, Character) and isinstance(was, Character):
            changed = ["alive again"] if was.sheet.alive > now.sheet.alive else []
            if isinstance(was.sheet, Adventurer):
                changed += words.changes(now.adventurer, was.sheet)
            elif now.hero.vigor != was.hero.vigor or now.hero.xp != was.hero.xp:
                changed.append(counters(was.hero))
            if changed:
                lines.append(f"{bold(was.name)}: {', '.join(changed)}")
    return lines


def _reopened(table: Table, now: Record | None, was: Record) -> Card | None:
    if isinstance(was, Save) and was.open and now and (who := table.get(Character, was.character)):
        return saves.standing(table, who, was)
    if (
        isinstance(was, Character)
        and isinstance(now, Character)
        and isinstance(was.sheet, Adventurer)
    ):
        owed = was.sheet.harms
        return harm_card(table, was, owed[0].id) if len(owed) > len(now.adventurer.harms) else None
    if isinstance(was, Attempt) and now and was.test.open:
        return attempt_card(table, was)
    return fight.show(table, was.id) if isinstance(was, Encounter) and not now else None
