"""Whose character a command or a click means, and who may change it."""

import re
from collections import Counter
from typing import Annotated, TypeAlias

from cogs.core.actions import gone
from cogs.core.cards import Detour
from cogs.core.commands import Option
from cogs.core.context import Context
from cogs.players import roster
from cogs.players.roster import Kind
from data.records.campaign import Player
from data.records.characters import Character
from rules import limits
from rules.gamebook.hero import Hero
from rules.language import tr
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import find, fold, matches, shorten
from rules.vocabulary import and_pattern


def labels(characters: list[Character]) -> dict[str, Character]:
    """Each by a name of its own: namesakes are numbered, oldest first."""
    namesakes = Counter(fold(each.name) for each in characters)
    seen: Counter[str] = Counter()
    labelled = {}
    for each in characters:
        name = fold(each.name)
        seen[name] += 1
        number = f"{shorten(each.name, limits.NAME - 6)} #{seen[name]}"
        labelled[number if namesakes[name] > 1 else each.name] = each
    return labelled


def character_names(ctx: Context) -> list[str]:
    """One's own first, and the living before the fallen."""
    labelled = labels(ctx.all(Character))
    return sorted(
        labelled, key=lambda n: (labelled[n].owner != ctx.user, not roster.in_play(labelled[n]))
    )


Who: TypeAlias = Annotated[str, Option("Another character than your active one", character_names)]


def named(ctx: Context, typed: str) -> Character:
    everyone = ctx.all(Character)
    found = matches(typed, everyone, lambda each: each.name)
    if len({fold(each.name) for each in found}) == 1:
        # Of namesakes, the one in play is meant, and of those one's own.
        found = [each for each in found if roster.in_play(each)] or found
        found = [each for each in found if each.owner == ctx.user] or found
    if len(found) == 1:
        return found[0]
    if not found and len(players := matches(typed, ctx.all(Player), lambda p: p.name)) == 1:
        theirs = roster.actives(everyone, Adventurer).get(players[0].id)
        if theirs and fold(typed) == fold(players[0].name):
            return theirs
    labelled = labels(everyone)
    missing = tr("No character here is called “{typed}”; see \v/character list.", typed=typed)
    names = [] if matches(typed, labelled) else split_names(ctx, typed)
    if len(names) > 1 and all(matches(name, labelled) for name in names):
        raise Refusal(tr("That names several characters; give one at a time."))
    return labelled[find(typed, labelled, missing)]


def split_names(ctx: Context, typed: str) -> list[str]:
    """The names in "Maud, Wick and Osk". A name may itself hold a comma or an "and"."""
    everyone = ctx.all(Character)
    known = {fold(name) for name in (*labels(everyone), *(each.name for each in everyone))}
    joined = and_pattern(sure=True)
    between = rf"(?i)( ?[,;，、] ?(?:{joined} )?| ?& ?| {joined} )"
    pieces, names = re.split(between, typed), []  # with a separator at each odd place
    while pieces:
        longer = range(len(pieces), 1, -2)
        end = next((end for end in longer if fold("".join(pieces[:end])) in known), 1)
        names.append("".join(pieces[:end]))
        del pieces[: end + 1]
    return list(dict.fromkeys(filter(None, names))) or [typed]


def seen(ctx: Context, typed: str, kind: Kind | None = None) -> Character:
    """The character that a command means, to look at."""
    character = named(ctx, typed) if typed else roster.active(ctx, kind) or borrowed(ctx, kind)
    if not character:
        if kind is Hero:
            raise Refusal(tr("You have no hero yet; roll one with \v/hero new."))
        if hero := roster.active(ctx, Hero):
            raise Detour(
                tr(
                    "{name} is a gamebook hero, and this is for adventurers; use /hero, or get an "
                    "adventurer here.",
                    name=hero.name,
                ),
                *roster.new_adventurer(),
            )
        raise Detour(
            tr("You have no adventurer yet; get one here, or add character: to name someone's.")
            if ctx.referee
            else tr("You have no adventurer yet; get one here."),
            *roster.new_adventurer(),
        )
    if kind and not isinstance(character.sheet, kind):
        raise Refusal(
            tr(
                "{name} is an OZR adventurer, and this is for gamebook heroes; see \v/help.",
                name=character.name,
            )
            if kind is Hero
            else tr(
                "{name} is a gamebook hero, and this is for adventurers; use /hero.",
                name=character.name,
            )
        )
    return character


def in_play(ctx: Context) -> Character:
    """For a command of both games: the character played last, unless only the other is alive."""
    last = seen(ctx, "")
    other = roster.active(ctx, Adventurer if isinstance(last.sheet, Hero) else Hero)
    return other if other and other.sheet.alive and not last.sheet.alive else last


def acting(ctx: Context, typed: str, kind: Kind | None = None) -> Character:
    """The living character that a command means, which the caller may change."""
    return require_playable(ctx, seen(ctx, typed, kind))


def clicked(ctx: Context, id: int, kind: Kind | None = None) -> Character:
    """The character that a button names, which the caller may change."""
    character = ctx.get(Character, id)
    if not character or (kind and not isinstance(character.sheet, kind)):
        raise gone()
    return require_control(ctx, character)


def plays(ctx: Context, character: Character) -> bool:
    return ctx.user in (character.owner, character.lent_to)


def require_control(ctx: Context, character: Character) -> Character:
    if not plays(ctx, character) and not ctx.referee:
        owner = ctx.name_of(character.owner)
        raise Refusal(
            tr(
                "{name} is {owner}'s character; ask them or a referee to do that.",
                name=character.name,
                owner=owner,
            )
        )
    return character


def require_playable(ctx: Context, character: Character) -> Character:
    require_control(ctx, character)
    if not character.sheet.alive:
        if isinstance(character.sheet, Hero):
            raise Refusal(
                tr("{name} is dead; roll your next hero with \v/hero new.", name=character.name)
            )
        raise Detour(
            tr("{name} is dead; make a new adventurer with a button below.", name=character.name),
            *roster.new_adventurer(),
        )
    if character.retired:
        raise Refusal(
            tr("{name} has retired; bring them back with \v/character switch.", name=character.name)
        )
    roster.mark_played(ctx, character)
    return character


def borrowed(ctx: Context, kind: Kind | None = Adventurer) -> Character | None:
    lent = (
        each for each in ctx.all(Character) if each.lent_to == ctx.user and roster.in_play(each)
    )
    return next((each for each in lent if not kind or isinstance(each.sheet, kind)), None)
