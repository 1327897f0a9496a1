"""/lore, and the buttons that change an entry."""

from typing import Annotated, Literal

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core import action_ids, places
from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, Choice, Field, Form, referee_form
from cogs.core.commands import Option, command
from cogs.core.context import Context, no_bars
from cogs.core.markup import small
from cogs.lore import cards, meetings, words  # noqa: F401  (meetings hooks into fights)
from cogs.players import lore
from cogs.players.lore import Known
from cogs.prepared.preparation import LOCATIONS, NPCS
from data.records.base import new_id
from data.records.lore import Jotting, Lore, Sort
from data.repositories import groups
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, Secret, hidden, public
from rules.text import closest, fold, meant, shorten


def _names(ctx: Context) -> list[str]:
    return list(dict.fromkeys(each.name for each in reversed(lore.readable(ctx))))


class Lores(GroupCog, name="lore", description="What the party knows"):
    @command("Write down a person, place, faction, quest or rumour, or add to one")
    def add(
        self,
        ctx: Context,
        name: Annotated[str, Option("Its name", _names)],
        kind: Annotated[
            Literal["person", "place", "faction", "quest", "rumour"] | None, Option("What it is")
        ] = None,
        text: Annotated[Barred, Option("What the party knows of it", most=limits.TEXT)] = "",
        secret: Annotated[
            Secret, Option("For referees alone; with no text, so is the entry", most=limits.TEXT)
        ] = "",
    ) -> Card:
        name, sorts = no_bars(name, "name"), [kind] if kind else cards.SORTS
        same = [e for e in lore.readable(ctx) if fold(e.name) == fold(name) and e.sort in sorts]
        if len({each.sort for each in same}) > 1:
            raise Refusal(tr("The lore has more than one {name}; say which “kind”.", name=name))
        known = same[-1] if same else None
        sort = _sort(known.sort) if known else kind or _prepared_as(ctx, name)
        if known and not (text or secret):
            return cards.show(ctx, known.id)
        if ctx.referee:
            entry = (known and known.entry) or Lore(id=new_id(), sort=sort, name=name)
            return _add(ctx, entry, public(text), _more(secret, hidden(text)))
        if secret:
            raise Refusal(tr("Only a referee keeps secrets in the lore; leave out “secret”."))
        said = no_bars(text, "text")
        mine = _mine(ctx, known)
        whole = lore.longer(mine.heard.words, said) if mine else said
        jotting = _jot(ctx, known, sort, name, whole)
        # What was learnt elsewhere, or whispered, is not for this channel.
        here = [each for each in lore.told_here(ctx) if jotting in each.jottings]
        if not here:
            ctx.log(tr("A note on {name}", name=name), private=True)
            return cards.show(ctx, jotting.id)
        above = tr("{player} adds to the lore", player=ctx.caller.name)
        return cards.news(here[0], said, above)

    @command("Who is who, the open quests, and all else that the party knows")
    def show(
        self, ctx: Context, name: Annotated[str, Option("One entry; or else all", _names)] = ""
    ) -> Card:
        if not name:
            return cards.overview(ctx)
        every = lore.readable(ctx)
        found = meant(name, every, lambda each: each.name)
        if not found and (near := closest(name, [each.name for each in every])):
            found = [each for each in every if each.name == near]
        if not found:
            raise Refusal(
                tr("The lore has no “{name}”; see all of it with \v/lore show.", name=name)
            )
        return cards.show(ctx, found[0].id) if len(found) == 1 else cards.which(ctx, found)


def _prepared_as(ctx: Context, name: str) -> Sort:
    if ctx.referee and fold(name) in NPCS.own(ctx):
        return "person"
    return "place" if ctx.referee and fold(name) in LOCATIONS.own(ctx) else "other"


def _add(ctx: Context, entry: Lore, text: str, secret: Secret) -> Card:
    notes = _more(entry.notes, secret)
    limits.up_to(len(notes), limits.TEXT, "An entry's secret holds {limit} characters; shorten it.")
    entry = ctx.put(replace(entry, notes=notes))
    if secret:
        ctx.log_secret(f"{entry.name}: {secret}")
        if not text:
            return cards.show(ctx, entry.id)
    return cards.announced(ctx, lore.add_words(ctx, entry, text).id, text)


def _more(old: Secret, new: Secret) -> Secret:
    return " ".join(filter(None, [old, new]))


def _mine(ctx: Context, known: Known | None) -> Jotting | None:
    """A player has one note on an entry in each place, so that its words stay where they were."""
    here = lore.now(ctx).place
    jottings = known.jottings if known else []
    return next((e for e in jottings if (e.owner, e.heard.place) == (ctx.user, here)), None)


def _jot(ctx: Context, known: Known | None, sort: Sort, name: str, text: str) -> Jotting:
    if mine := _mine(ctx, known):
        return ctx.put(replace(mine, heard=replace(mine.heard, words=text)))
    new = Jotting(id=new_id(), owner=ctx.user, heard=lore.now(ctx, text))
    if known and known.entry:
        return ctx.add(replace(new, entry=known.id))
    return ctx.add(replace(new, sort=sort, name=name))


def _opened(ctx: Context, id: int) -> Known:
    if (known := cards.one(lore.readable(ctx), id)).sort == "handout":
        raise gone()
    return known


def _sort(typed: str, otherwise: Sort = "other") -> Sort:
    return next((each for each in cards.SORTS if each == typed), otherwise)


@action(action_ids.lore_reveal, referee=True)
def _reveal(ctx: Context, id: int, which: str) -> Card:
    """`which` stands for the words that the referee saw, or for none: the entry as it is."""
    known = _opened(ctx, id)
    if not (entry := known.entry):
        raise gone()
    said = ""
    if entry.notes and which == key(entry.notes):
        said = ctx.reveal(entry.notes)
        entry = lore.add_words(ctx, entry, said)
        if said in entry.text and BARS not in entry.notes:  # there is nothing left to keep
            ctx.put(replace(entry, notes=""))
    elif which and which == key(described := cards.description(ctx, known)):
        lore.add_words(ctx, entry, said := ctx.reveal(described))
    elif not which and not lore.is_told_here(ctx, entry, bool(entry.text)):
        # A rumour is its words. What somebody said elsewhere stays there.
        told = entry.heard[0].words if entry.heard and entry.sort == "rumour" else ""
        lore.tell(ctx, entry, told, whole=True)
    else:
        return cards.show(ctx, id)
    ctx.posts.append(cards.announced(ctx, entry.id, said))
    return cards.show(ctx, id)


@action(action_ids.lore_finish)
def finish(ctx: Context, id: int, done: bool) -> Card:
    known = _opened(ctx, id)
    record = known.entry or known.jottings[0]
    if known.entry:
        ctx.require_referee()
    ctx.require_owner(record.owner)
    if known.sort == "quest" and done != bool(known.finished):
        record = replace(record, finished=lore.session(ctx) * done)
        if isinstance(record, Lore):
            apart = ctx.caller.channel == places.place_of(ctx.caller)  # not in a public thread
            record = replace(record, finished_by=groups.id_here(ctx.ledger) * apart)
        ctx.put(record)
        if any(each.id == known.id for each in lore.told_here(ctx)):
            ctx.posts.append(cards.announced(ctx, known.id))
        else:
            _log_a_change(ctx, known.name)
    return cards.show(ctx, id)


@action(action_ids.lore_edit)
def _edit(ctx: Context, id: int) -> Form:
    known = _opened(ctx, id)
    title, submit = shorten(known.name), _submit.to(known.id)
    choices = [Choice(words.one(each), each) for each in cards.SORTS]
    naming = [
        Field("name", tr("Name"), known.name, required=True),
        Field("kind", tr("What it is"), known.sort, required=True, choices=choices),
    ]
    if not ctx.referee:
        mine = _mine(ctx, known)
        said = mine.heard.words if mine else ""
        note = Field("text", tr("Your note"), said, limit=limits.TEXT, paragraph=True)
        return Form(title, submit, [*naming * bool(mine and mine.id == known.id), note])
    fields: list[Field[Secret]] = [
        *naming * bool(known.entry),
        Field("text", tr("What the party knows"), known.text, limit=limits.TEXT, paragraph=True),
        Field("secret", tr("For referees alone"), known.notes, limit=limits.TEXT, paragraph=True),
    ]
    return referee_form(title, submit, fields)


@action("lore-form")
def _submit(ctx: Context, id: int) -> Card:
    known = _opened(ctx, id)
    name = ctx.field("name", required=True) if "name" in ctx.typed else known.name
    sort = _sort(ctx.field("kind"), _sort(known.sort))
    _log_a_change(ctx, name)
    if not ctx.referee:
        if not (text := ctx.field("text", limits.TEXT)) and not _mine(ctx, known):
            raise Refusal(tr("That has no words; write some and try again."))
        jotting = _jot(ctx, known, _sort(known.sort), known.name, text)
        if jotting.id == known.id:
            ctx.put(replace(jotting, name=name, sort=sort))
        return cards.show(ctx, jotting.id)
    typed = ctx.barred_field("text", limits.TEXT)
    notes = _more(ctx.barred_field("secret", limits.TEXT), hidden(typed))
    limits.up_to(len(notes), limits.TEXT, "An entry's secret holds {limit} characters; shorten it.")
    # The referee's words on a player's entry are the campaign's, and known wherever that is.
    old = known.entry or Lore(id=new_id(), sort=sort, name=name, heard=tuple(known.heard))
    new = replace(old, name=name, sort=sort, text=public(typed), notes=notes)
    new = replace(new, finished=known.finished * (sort == "quest"))
    for other in ctx.all(Lore):
        if other.id != new.id and (clash := new.rivalry(other)):
            raise Refusal(clash)
    return cards.show(ctx, ctx.put(new).id)


@action(action_ids.lore_delete)
def _delete(ctx: Context, id: int) -> Card:
    known = _opened(ctx, id)
    going: list[Lore | Jotting] = [e for e in known.jottings if ctx.referee or e.owner == ctx.user]
    going += [known.entry] if known.entry and ctx.referee else []
    if not going:
        raise Refusal(tr("You have no note on that; ask a referee to delete it."))
    ctx.delete(*going)
    _log_a_change(ctx, known.name)
    said = tr("{name} is deleted", name=known.name) if ctx.referee else tr("Your note is deleted")
    back = Button(tr("All the lore"), action_ids.lore.to())
    return Card(said, [small(tr("\v/undo brings it back."))], [[back]], private=True)


def _log_a_change(ctx: Context, name: str) -> None:
    """It is not known who else has heard of the entry, so only its author reads this."""
    said = tr("The lore of {name} is changed", name=name)
    if ctx.referee:
        ctx.log_secret(said)
    else:
        ctx.log(said, private=True)
