"""All that /find looks through besides the journal, in the order that breaks a tie.

What a player is searched among is typed `str`, so no secret can be there, even to be counted.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Generic, NamedTuple

from cogs.adventurers import sheet as adventurers
from cogs.campaigns import journal, secret_notes, voices
from cogs.core import action_ids
from cogs.core.actions import action, gone, key
from cogs.core.cards import Card, Words
from cogs.core.context import Context
from cogs.dungeons import module_pages, side
from cogs.dungeons.words import read_aloud
from cogs.heroes import sheet as heroes
from cogs.items import followers, loot
from cogs.lore import words as lore_words
from cogs.players import lore
from cogs.players.lore import Known
from cogs.prepared import tables
from cogs.prepared.preparation import LOCATIONS, NPCS
from cogs.time import clocks, reminders
from cogs.world import locations, npcs
from cogs.world.tables import cards as table_cards
from data import content
from data.records.characters import Character
from data.records.documents import KeptDocument, KeptPage
from data.records.dungeons import Delve, KeptDungeon, KeptKey, KeptPlan
from data.records.things import ItemSecret
from data.records.voices import SecretNote, Whisper
from data.repositories import documents, dungeons
from data.repositories.dungeons import Opened
from rules.dungeon import clearance, delve
from rules.dungeon.key import Key, scenes
from rules.language import Language, spoken, tr
from rules.ozr.adventurer import Adventurer, Item
from rules.secrecy import Secret


class Thing(NamedTuple, Generic[Words]):
    name: Words
    kind: Words  # or where it is
    text: Words
    opens: str = ""  # one of `LOOKS`
    also: str = ""  # words that find it and are not shown
    shipped: bool = False  # it is no part of the campaign's own story


def for_players(ctx: Context) -> Iterator[Thing[str]]:
    yield from map(_known, lore.readable(ctx))
    yield from _party(ctx)
    yield from _whispers(ctx)
    yield from _rooms_seen(ctx)
    for clock in clocks.known(ctx):
        yield Thing(
            clock.told, tr("Clock"), clocks.segments(clock.progress), action_ids.clocks.to()
        )


def for_referees(ctx: Context) -> Iterator[Thing[Secret]]:
    for known in lore.readable(ctx):
        name, kind, told, opens, *_ = _known(known)
        yield Thing(name, kind, _lines(told, known.notes), opens)
    yield from _party(ctx)
    yield from _whispers(ctx)
    for clock in clocks.every(ctx):
        text = _lines(clocks.segments(clock.progress), clock.then)
        yield Thing(clock.name, tr("Clock"), text, action_ids.clock.to(clock.id))
    for note in ctx.all(SecretNote):
        yield Thing("", tr("Secret note"), note.text, secret_notes.show.to())
    shipped_npcs, shipped_sites = set(content.monsters()), set(content.locations())
    for npc in NPCS.known(ctx).values():
        text = _lines(npc.description, npc.wants, ", ".join(filter(None, npc.traits)), *npc.gear)
        opens = npcs.look.to(key(npc.name))
        yield Thing(npc.name, tr("NPC"), text, opens, shipped=npc in shipped_npcs)
    for site in LOCATIONS.known(ctx).values():
        met = (text for each in site.table for text in (each.text, each.sign, each.foes))
        text = _lines(site.description, *met)
        opens = locations.look.to(key(site.name))
        yield Thing(site.name, tr("Location"), text, opens, shipped=site in shipped_sites)
    yield from _dungeons(ctx)
    for secret in ctx.all(ItemSecret):
        yield Thing(secret.item, tr("An item's secret"), secret.text)
    for reminder in reminders.pending(ctx):
        yield Thing("", tr("Reminder"), reminder.text)


def reference(ctx: Context) -> Iterator[Thing[str]]:
    for table in tables.visible(ctx).values():
        opens = table_cards.look.to(table.id, table_cards.START)
        yield Thing(table.name, tr("Table"), "", opens, shipped=not table.kept)
    yield from (each._replace(kind=tr("Rules")) for each in _rules(spoken()))


@cache
def _rules(_: Language) -> list[Thing[str]]:
    """Kept for each language."""
    return [
        Thing(
            page.title,
            "",
            "\n".join(page.lines).replace("**", ""),
            action_ids.help.to(topic),
            " ".join(page.words),
            shipped=True,
        )
        for topic, english in content.help_pages().items()
        for page in [english.translated()]
    ]


def _party(ctx: Context) -> Iterator[Thing[str]]:
    for each in sorted(ctx.all(Character), key=lambda each: each.retired or not each.sheet.alive):
        if isinstance(sheet := each.sheet, Adventurer):
            traits = ", ".join(trait.name for trait in sheet.traits)
            text = "\n".join([sheet.look, traits, _carried(sheet.items)])
            yield Thing(each.name, tr("Adventurer"), text, adventurers.show.to(each.id))
        else:
            text = ", ".join([sheet.hero_class, *sheet.items, *sheet.tags])
            yield Thing(each.name, tr("Hero"), text, heroes.show.to(each.id))
    for hired in followers.everyone(ctx):
        traits = ", ".join(trait.name for trait in hired.person.traits if trait.name)
        text = f"{traits}\n{_carried(hired.person.items)}"
        yield Thing(hired.name, tr("Follower"), text, followers.show.to(hired.id))
    for find in loot.stash(ctx):
        yield Thing(find.title, tr("In the stash"), _carried(find.items), loot.show.to(find.id))


def _carried(items: Iterable[Item]) -> str:
    return ", ".join(f"{each.name} ({each.note})" if each.note else each.name for each in items)


def _known(known: Known) -> Thing[str]:
    kind, opens = lore_words.one(known.sort), action_ids.lore_entry.to(known.id)
    return Thing(known.name, kind, "\n".join(known.texts), opens)


def _whispers(ctx: Context) -> Iterator[Thing[str]]:
    for said in ctx.all(Whisper):
        if ctx.user in (said.to, said.owner):
            yield Thing(said.speaker, tr("Whisper"), said.text, voices.unseal.to(said.id))


def _rooms_seen(ctx: Context) -> Iterator[Thing[str]]:
    """By the names and the words that the party was given, and by their order of finding."""
    visited = dict.fromkeys(each.dungeon for each in ctx.all(Delve) if each.progress.seen)
    for dungeon in filter(None, (dungeons.opened(ctx.ledger, id) for id in visited)):
        ctx.all(KeptKey)  # one statement for all of its rooms
        names = delve.names(dungeon.told, dungeon.progress)
        for at, (room, name) in enumerate(names.items()):
            yield Thing(name, dungeon.name, _aloud(ctx, dungeon, room), _room.to(dungeon.id, at))


def _aloud(ctx: Context, dungeon: Opened, room: int) -> str:
    kept = dungeons.key_of(ctx.ledger, dungeon.id, room)
    return "" if kept.reworded else clearance.shown(kept.cleared, kept.key.aloud)


@action("find-room")
def _room(ctx: Context, id: int, at: int) -> Card:
    dungeon = dungeons.opened(ctx.ledger, id)
    if not dungeon or not 0 <= at < len(dungeon.progress.seen):
        raise gone()
    room = dungeon.progress.seen[at]
    name, aloud = delve.names(dungeon.told, dungeon.progress)[room], _aloud(ctx, dungeon, room)
    lines = [read_aloud(aloud)] if aloud else []
    return Card(name, lines, tone="place", private=True, above=dungeon.name)


def _dungeons(ctx: Context) -> Iterator[Thing[Secret]]:
    if not (every := ctx.all(KeptDungeon)):
        return
    keys = {(each.dungeon, each.room): each.key for each in ctx.all(KeptKey)}
    plans = {each.id: each.plan.rooms for each in ctx.all(KeptPlan)}
    for kept in every:
        first, *pages = scenes(kept.story)
        text = _lines(kept.aloud, first.notes)
        yield Thing(kept.name, tr("Dungeon"), text, action_ids.dungeon.to(kept.id))
        for at, page in enumerate(pages, 1):
            opens = action_ids.dungeon_scene.to(kept.id, at, 0)
            yield Thing(page.name, kept.name, page.notes, opens)
        for room in plans.get(kept.id, ()):
            held = keys.get((kept.id, room.number)) or Key()
            traps = (text for trap in held.traps for text in (trap.stakes, trap.sign))
            text = _lines(held.aloud, held.notes, held.foes, held.sign, held.treasure, *traps)
            yield Thing(room.title, kept.name, text, side.show.to(kept.id, room.number))
    for document in ctx.all(KeptDocument):
        ctx.all(KeptPage)  # one statement for all of its pages
        where = next((each.name for each in every if each.id == document.id), "")
        for at in range(len(document.pages)):
            leaf = documents.page(ctx.ledger, document, at)
            yield Thing(leaf.name, where, leaf.notes, module_pages.read.to(document.id, at, 0))


def _lines(*texts: Secret) -> Secret:
    return "\n".join(filter(None, texts))


LOOKS = {
    each.name
    for each in (
        *(adventurers.show, heroes.show, followers.show, loot.show, table_cards.look),
        *(journal.page, secret_notes.show, voices.unseal, action_ids.lore_entry, action_ids.help),
        *(npcs.look, locations.look, action_ids.dungeon, action_ids.dungeon_scene),
        *(action_ids.clock, action_ids.clocks, side.show, _room, module_pages.read),
    )
}
"""The actions that a result may open. They only look, so their cards may be made private."""
