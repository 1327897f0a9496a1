"""Each player's active character, and who is in the party."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.cards import Button, Card
from cogs.core.context import Context
from cogs.core.markup import link, mention
from data.records.base import EVERYONE, new_id
from data.records.campaign import Played
from data.records.characters import Character
from data.records.referee import Call, Clock
from data.repositories import groups
from rules import limits
from rules.gamebook.hero import Hero
from rules.language import tr
from rules.ozr import fatigue
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import shorten

Sheet: TypeAlias = Adventurer | Hero
Kind: TypeAlias = type[Adventurer] | type[Hero]


def new_adventurer() -> tuple[Button, Button]:
    return (
        Button(tr("Roll me an adventurer"), action_ids.new_random.to(), "main"),
        Button(tr("Make my own"), action_ids.new_form.to()),
    )


def in_play(character: Character) -> bool:
    return character.sheet.alive and not character.retired


def state_of(character: Character) -> str:
    """What follows the name of a character who is out of play."""
    if in_play(character):
        return ""
    return f" ({tr('retired') if character.sheet.alive else tr('dead')})"


def played_by(ctx: Context, character: Character) -> str:
    notes = [tr("Played by {player}", player=ctx.name_of(character.owner))]
    if character.lent_to:
        notes.append(tr("lent to {player}", player=ctx.name_of(character.lent_to)))
    if character.sitting_out:
        notes.append(tr("sitting out"))
    return ", ".join(notes)


def mentions(ctx: Context, *players: int) -> str:
    return " ".join(mention(each, ctx.name_of(each)) for each in dict.fromkeys(players))


def actives(characters: Iterable[Character], kind: Kind) -> dict[int, Character]:
    """Each owner's active character of a kind, which may be dead."""
    playable = (each for each in characters if isinstance(each.sheet, kind) and not each.retired)
    return {each.owner: each for each in sorted(playable, key=lambda each: each.chosen)}


def active(ctx: Context, kind: Kind | None = None) -> Character | None:
    """The caller's active character of a kind or, with none given, the one played last."""
    if kind:
        return actives(ctx.owned(Character, ctx.user), kind).get(ctx.user)
    return played_last(ctx, ctx.user)


def played_last(ctx: Context, user: int) -> Character | None:
    player, theirs = ctx.player(user), ctx.owned(Character, user)
    first, second = actives(theirs, Adventurer).get(user), actives(theirs, Hero).get(user)
    return second or first if player and player.last == "hero" else first or second


def everyone(ctx: Context) -> list[Character]:
    """The party, in whichever groups."""
    return sorted(_members(ctx.all(Character)), key=lambda each: each.id)


def party(ctx: Context) -> list[Character]:
    """The party or, while it is split, those who play in this channel."""
    if group := groups.here(ctx.ledger):
        return [each for each in everyone(ctx) if each.owner in group.players]
    apart = {player for each in groups.every(ctx.ledger) for player in each.players}
    return [each for each in everyone(ctx) if each.owner not in apart]


def own_channel(ctx: Context) -> int:
    """Where a player's group plays, if they are asking among the rest. Otherwise 0.

    A group's channel is open to whoever can act in it, but the rest's could be any.
    """
    own = groups.of_player(ctx.ledger, ctx.user)
    return own.channel if own and not (ctx.referee or groups.here(ctx.ledger)) else 0


def require_own_channel(ctx: Context) -> None:
    """Before showing what only this channel's group has seen."""
    if channel := own_channel(ctx):
        there = link(ctx.caller.place.home, channel)
        raise Refusal(tr("Your group plays apart from the rest; do that there. {link}", link=there))


def require_in_this_group(ctx: Context) -> None:
    """Before acting for this channel's group."""
    elsewhere = groups.of_player(ctx.ledger, ctx.user) != groups.here(ctx.ledger)
    if elsewhere and not ctx.referee and all(each.lent_to != ctx.user for each in party(ctx)):
        raise Refusal(tr("The party is split, and you are not with these; see \v/party show."))


def member(ctx: Context, owner: int) -> Character | None:
    """A player's one adventurer in the party."""
    return next(_members(ctx.owned(Character, owner)), None)


def in_party(ctx: Context, character: Character) -> bool:
    return (theirs := member(ctx, character.owner)) is not None and theirs.id == character.id


def is_here(ctx: Context, character: Character) -> bool:
    """Whether they are in `party`, which this spares reading."""
    with_these = groups.of_player(ctx.ledger, character.owner) == groups.here(ctx.ledger)
    return with_these and in_party(ctx, character)


def awaited(ctx: Context, call: Call, called: Sequence[Character]) -> set[int]:
    """A call does not wait for one who has left the party, until they are back."""
    members = _members(ctx.owned(Character, *(each.owner for each in called)))
    guests = (each for each in called if each.id in call.guests and in_play(each))
    return {each.id for each in (*members, *guests)}


def _members(characters: Iterable[Character]) -> Iterator[Character]:
    chosen = actives(characters, Adventurer).values()
    return (each for each in chosen if each.sheet.alive and not each.sitting_out)


@contextmanager
def regrouping(ctx: Context, owner: int) -> Iterator[None]:
    """Wrap a change to who is in the party, so that their fatigue records it."""
    before = member(ctx, owner)
    yield
    after, now = member(ctx, owner), clock(ctx).now
    if (before and before.id) != (after and after.id):
        if leaver := before and ctx.get(Character, before.id):
            ctx.put(fatigue.left(leaver, now))
        if after:
            ctx.put(fatigue.joined(after, now))


def bounded_party(ctx: Context) -> list[Character]:
    """The party, for something that concerns them all."""
    members = party(ctx)
    limits.up_to(
        len(members),
        limits.PARTY,
        "The limit is {limit} in a party; sit some out with \v/party leave.",
    )
    return members


def shown_party(ctx: Context) -> list[Character]:
    """As much of the party as a card offers. A card must be drawn even if it has grown too big."""
    return party(ctx)[: limits.PARTY]


def all_groups(ctx: Context) -> list[Character]:
    """As `whole_party`, for what nobody misses by being elsewhere."""
    members = [each for _ in groups.in_turn(ctx.ledger) for each in bounded_party(ctx)]
    return members or whole_party(ctx)


def whole_party(ctx: Context) -> list[Character]:
    """The party, for something that makes no sense without one."""
    if not (members := bounded_party(ctx)):
        if everyone(ctx):
            raise Refusal(tr("The party is split, and nobody plays here; see \v/party show."))
        raise Refusal(
            tr("Nobody is in the party; players join it with \v/character new or \v/party join.")
        )
    return members


def enlist(ctx: Context, sheet: Sheet) -> Character:
    """Make a new character the caller's active one."""
    id = new_id()
    # Retired until it is activated, so that it enters the party as any other does.
    new = Character(id=id, owner=ctx.user, sheet=sheet, chosen=id, retired=True)
    before = member(ctx, ctx.user)
    new = activate(ctx, ctx.add(new))
    if (notice := with_leaver(ctx, before, Card(""))).lines:
        ctx.posts.append(notice)
    return new


def with_leaver(ctx: Context, before: Character | None, card: Card) -> Card:
    """Add to a card that `before` has had to make way in the party, if so, with the way back."""
    if not before or in_party(ctx, before):
        return card
    line = tr(
        "{name} steps out of the party, as a player has one adventurer in it at a time.",
        name=before.name,
    )
    label = tr("Bring {name} back", name=shorten(before.name, 25))
    back = Button(label, action_ids.party_back.to(before.id))
    return dataclasses.replace(card, lines=[*card.lines, line], rows=[*card.rows, [back]])


def with_joiner(ctx: Context, leaver: Character, card: Card) -> Card:
    """Add to a card who has taken the place of one who was in the party, if anyone."""
    if not (joiner := member(ctx, leaver.owner)):
        return card
    line = tr("{name} takes their place in the party.", name=joiner.name)
    return dataclasses.replace(card, lines=[*card.lines, line])


def activate(ctx: Context, character: Character) -> Character:
    latest = max(each.chosen for each in ctx.owned(Character, character.owner))
    mark_played(ctx, character)
    with regrouping(ctx, character.owner):
        ctx.put(replace(character, chosen=min(latest + 1, 2**63 - 1), retired=False))
    return ctx.get(Character, character.id) or character


def clock(ctx: Context) -> Clock:
    """The time, which all groups share, with the whereabouts of this channel's."""
    group, shared = groups.here(ctx.ledger), _shared_clock(ctx)
    return replace(group, now=shared.now) if group else shared


def set_time(ctx: Context, now: int) -> None:
    """Those here move the clock for every group."""
    ctx.put(replace(_shared_clock(ctx), now=now))
    if groups.every(ctx.ledger):
        ctx.put(replace(clock(ctx), moved_at=now))


def _shared_clock(ctx: Context) -> Clock:
    return next(iter(ctx.owned(Clock, EVERYONE)), Clock())


def mark_played(ctx: Context, character: Character) -> None:
    if character.owner == ctx.user:
        note_played(ctx, "hero" if isinstance(character.sheet, Hero) else "adventurer")


def note_played(ctx: Context, last: Played) -> None:
    """/sheet and /xp mean whatever the caller played last."""
    if (player := ctx.remember(ctx.person)).last != last:
        ctx.put(replace(player, last=last))
