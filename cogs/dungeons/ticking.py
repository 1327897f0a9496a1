"""“Which are rooms?”: a document waits, with our guess ticked, until the referee has answered."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from msgspec.structs import replace

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Choice, Menu, Row, referee_card
from cogs.core.context import Context, Upload
from cogs.core.markup import bold, sections, small
from cogs.dungeons import finding, importing
from cogs.dungeons.module_pages import MENU, turning
from cogs.pictures import blobs
from data.formats.documents.offer import answered
from data.formats.dungeon_file import Keyed, read_packed, read_upload
from data.records.base import new_id
from data.records.documents import Offer, OptionGroup, Source, Ticks, WaitingDocument
from data.records.dungeons import WaitingFile
from rules import limits
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.secrecy import Secret, public
from rules.text import clean, shorten

_NAMED = 6  # on the card, of each kind
_NONE = "none"  # in place of a group
_ALL = -1  # in place of a group: every title, in the document's order


def take_file(ctx: Context, file: Upload) -> Card:
    untitled = public(
        shorten(clean(re.sub(r"_|(?<=\w)-(?=[^\W\d])", " ", PurePath(file.name).stem)), limits.NAME)
    )
    read = ctx.read_file(read_upload, file, limits.DOCUMENT_FILE, file.name, untitled)
    if isinstance(read, Keyed):
        return importing.take_key(ctx, read.read, read.packed, untitled)
    outline, *kept = blobs.keep(ctx, read.outline, *filter(None, [read.file]))
    source = Source(kept[0], read.figures) if kept else None
    ctx.delete(*ctx.all(WaitingDocument), *ctx.all(WaitingFile))
    id = ctx.add(WaitingDocument(id=new_id(), offer=read.offer, outline=outline, source=source)).id
    ctx.add(Ticks(id=id, document=id, ticked=read.ticked))
    if read.as_key:
        ctx.add(WaitingFile(id=id, untitled=untitled, packed=read.as_key))
    ctx.log()
    return _question(ctx, id, 0, 0)


@action("document-groups", referee=True)
def _question(ctx: Context, id: int, step: int, page: int) -> Card:
    """A pick unticks a group that is wholly ticked, and ticks any other."""
    offer, ticks = _waiting(ctx, id)
    was = set(ticks.ticked)
    if _NONE in ctx.picked:
        was = {at for at in was if offer.options[at].kind != "room"}
    picked = [set(each.members) for at, each in enumerate(offer.groups) if str(at) in ctx.picked]
    ticked = was.difference(*picked).union(*(each for each in picked if not each <= was))
    ticks = _tick(ctx, ticks, step, ticked)
    ticked = set(ticks.ticked)
    groups, turns = turning(_in_order(offer), page, lambda to: _question.to(id, 0, to), MENU - 1)
    choices = [
        Choice(_group_label(offer.groups[at], ticked), str(at), _ends(offer, offer.groups[at]))
        for at in groups
    ]
    if _labels(offer, ticks, "room"):
        about = tr("Pick the right groups along with this")
        choices.insert(0, Choice(tr("Untick every room"), _NONE, about))
    buttons = _import_buttons(ctx, id, offer)
    notes = list[Secret](offer.notes)
    if finding.namesake(ctx, offer.name):
        notes.append(tr("You have a dungeon of this name. Replacing it keeps what the party did."))
    if offer.options:
        buttons.append(Button(tr("One by one"), _singly.to(id, 0, _holding(offer, ticks), 0)))
    if ctx.get(WaitingFile, id):
        notes.append(tr("If you wrote it as a Rushlight key, I can read its labelled lines too."))
        buttons.append(Button(tr("Read it as a key"), _as_key.to(id)))
    rows: list[Row[Secret]] = [
        Menu(tr("Tick or untick groups"), _question.to(id, ticks.step, page), choices, MENU),
        turns,
        buttons,
    ]
    rest = small(tr("All other text is kept as your pages. Players see only what you show them."))
    lines = sections(_summary(offer, ticks), notes, [rest])
    return referee_card(tr("Which are rooms?"), lines, rows, above=offer.name)


@action("document-singly", referee=True)
def _singly(ctx: Context, id: int, step: int, group: int, page: int) -> Card:
    offer, ticks = _waiting(ctx, id)
    picked = {at for at in range(len(offer.options)) if str(at) in ctx.picked}
    ticks = _tick(ctx, ticks, step, picked.symmetric_difference(ticks.ticked))
    return _one_by_one(ctx, id, offer, ticks, group, page)


@action("document-look", referee=True)
def _look_in(ctx: Context, id: int) -> Card:
    offer, ticks = _waiting(ctx, id)
    group = next((at for at in range(len(offer.groups)) if str(at) in ctx.picked), _ALL)
    return _one_by_one(ctx, id, offer, ticks, group, 0)


@action("document-import", referee=True)
def _import(ctx: Context, id: int, replaces: bool) -> Card:
    offer, ticks = _waiting(ctx, id)
    waiting = ctx.get(WaitingDocument, id)
    assert waiting
    rooms = len(_labels(offer, ticks, "room"))
    limits.up_to(rooms, limits.ROOMS, "The limit is {limit} rooms in a dungeon; untick some.")
    if not (outline := blobs.read(ctx, waiting.outline)):
        raise _not_waiting()
    read = ctx.in_worker(answered, outline, offer.name, ticks.ticked)
    ctx.delete(waiting, *filter(None, [ctx.get(WaitingFile, id)]))
    return importing.take_in(ctx, read, replaces, waiting.source)


@action("document-key", referee=True)
def _as_key(ctx: Context, id: int) -> Card:
    if not (file := ctx.get(WaitingFile, id)) or not (waiting := ctx.get(WaitingDocument, id)):
        raise _not_waiting()
    read = ctx.in_worker(read_packed, file.packed, file.untitled)
    ctx.delete(file, waiting)
    return importing.take_key(ctx, read, file.packed, file.untitled)


def _import_buttons(ctx: Context, id: int, offer: Offer) -> list[Button]:
    if not finding.namesake(ctx, offer.name):
        return [Button(tr("Import"), _import.to(id, False), "main")]
    return [
        Button(tr("Keep both"), _import.to(id, False), "main"),
        Button(tr("Replace it"), _import.to(id, True), "danger"),
    ]


def _holding(offer: Offer, ticks: Ticks) -> int:
    """The group that has every ticked room, if one does."""
    rooms = {at for at in ticks.ticked if offer.options[at].kind == "room"}
    groups = enumerate(offer.groups)
    return next((at for at, each in groups if rooms and rooms.issubset(each.members)), _ALL)


def _one_by_one(ctx: Context, id: int, offer: Offer, ticks: Ticks, group: int, page: int) -> Card:
    shown = offer.groups[group] if 0 <= group < len(offer.groups) else None
    members = shown.members if shown else range(len(offer.options))
    places, turns = turning(members, page, lambda to: _singly.to(id, 0, group, to))
    choices: list[Choice[Secret]] = [
        Choice(
            _boxed(at in ticks.ticked, offer.options[at].label), str(at), offer.options[at].start
        )
        for at in places
    ]
    groups: list[Choice[Secret]] = [Choice(tr("The whole document"), str(_ALL))]
    groups += [
        Choice(offer.groups[at].label, str(at), _ends(offer, offer.groups[at]))
        for at in _in_order(offer)[: MENU - 1]
    ]
    rows: list[Row[Secret]] = [
        Menu(tr("Tick or untick"), _singly.to(id, ticks.step, group, page), choices, MENU),
        turns,
        Menu(tr("Look in…"), _look_in.to(id), groups),
        [*_import_buttons(ctx, id, offer), Button(tr("By groups"), _question.to(id, 0, 0))],
    ]
    title = shown.label if shown else tr("The whole document")
    return referee_card(title, _summary(offer, ticks), rows, above=offer.name)


def _waiting(ctx: Context, id: int) -> tuple[Offer, Ticks]:
    if not (waiting := ctx.get(WaitingDocument, id)) or not (ticks := ctx.get(Ticks, id)):
        raise _not_waiting()
    return waiting.offer, ticks


def _not_waiting() -> Refusal:
    return Refusal(tr("That file is waiting no longer; see \v/dungeon list, or import it again."))


def _tick(ctx: Context, ticks: Ticks, step: int, ticked: set[int]) -> Ticks:
    """A pick that arrives twice must not undo itself."""
    if step != ticks.step or ticked == set(ticks.ticked):
        return ticks
    ctx.log()
    return ctx.put(replace(ticks, ticked=tuple(sorted(ticked)), step=step + 1))


def _in_order(offer: Offer) -> list[int]:
    """The likeliest groups of rooms, with the tables and monsters last on the first menu."""
    places = range(len(offer.groups))
    rooms = [at for at in places if offer.options[offer.groups[at].members[0]].kind == "room"]
    extras = list(places[len(rooms) :])
    return [*rooms[: MENU - 3], *extras, *rooms[MENU - 3 :]]


def _labels(offer: Offer, ticks: Ticks, kind: str) -> list[Secret]:
    return [offer.options[at].label for at in ticks.ticked if offer.options[at].kind == kind]


def _summary(offer: Offer, ticks: Ticks) -> list[Secret]:
    rooms, tables, npcs = (_labels(offer, ticks, kind) for kind in ("room", "table", "npc"))
    lines: list[Secret] = [bold(trn("{n} room is ticked", "{n} rooms are ticked", len(rooms)))]
    lines.append(_some(rooms) or tr("It will have one empty room, and you can add others."))
    if missing := _missing([offer.options[at].ref for at in ticks.ticked]):
        said = tr(
            "No room is numbered {numbers}. Its text may be in the room before it.",
            numbers=_some(missing),
        )
        lines.append(said)
    if tables:
        said = trn("{n} table: {names}", "{n} tables: {names}", len(tables), names=_some(tables))
        lines.append(small(said))
    if npcs:
        said = trn("{n} monster: {names}", "{n} monsters: {names}", len(npcs), names=_some(npcs))
        lines.append(small(said))
    return lines


def _missing(refs: Sequence[str]) -> list[str]:
    """The few numbers that a run of rooms skips. Another level's room 3 is not this one's."""
    levels: list[list[tuple[str, int]]] = [[]]
    for ref in refs:
        if found := re.fullmatch(r"(.*?)([0-9]{1,4})([a-z]?)", ref):
            room = found[1], int(found[2])
            if room[1] == 1 and not found[3] and room in levels[-1]:
                levels.append([])
            levels[-1].append(room)
    return [number for level in levels for number in _skipped(level)]


def _skipped(rooms: Sequence[tuple[str, int]]) -> Iterator[str]:
    had = set(rooms)
    for (before, last), (series, following) in pairwise([("", 0), *rooms]):
        between = range(last + 1 if before == series else 1, following)
        if len(between) < 4:
            yield from (f"{series}{n}" for n in between if (series, n) not in had)


def _some(labels: Sequence[Secret]) -> Secret:
    some = [*labels[: _NAMED - 2], "…", *labels[-2:]] if len(labels) > _NAMED + 1 else labels
    return " · ".join(shorten(each, 30) for each in some)


def _ends(offer: Offer, group: OptionGroup) -> Secret:
    labels = [shorten(offer.options[at].label, 30) for at in group.members]
    return " · ".join(labels) if len(labels) < 4 else f"{labels[0]} · {labels[1]} … {labels[-1]}"


def _group_label(group: OptionGroup, ticked: set[int]) -> Secret:
    n = len(ticked.intersection(group.members))
    part = 0 < n < len(group.members)
    return _boxed(
        n == len(group.members),
        tr("{n} of {group}", n=n, group=group.label) if part else group.label,
    )


def _boxed(ticked: bool, label: Secret) -> Secret:
    return f"{'☑' if ticked else '☐'} {label}"
