"""The referee's private panel in an encounter. It stays open, and redraws after each move."""

from collections.abc import Callable

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Field, Form, Menu, Row, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.encounters import fight, moves, scars
from cogs.encounters.fight import OVERVIEW
from cogs.items import followers
from cogs.players import roster, words
from cogs.prepared import preparation
from cogs.saves import rolling
from cogs.saves.harm import inflict
from data.records.base import new_id
from data.records.referee import Encounter
from rules import limits
from rules.ozr import harm
from rules.ozr.adventurer import Item, useful
from rules.ozr.monsters import Fate, Foe
from rules.secrecy import Secret, barred
from rules.text import count, shorten

_FATES: dict[str, Fate] = {
    "defeated": "defeated",
    "fled": "fled",
    "standing": "standing",
    "allied": "allied",
}
_MOVED_ON = small("The fight had moved on, so that did nothing.")
_TABLES = {"reaction": "Reactions", "morale": "Morale"}


def draw(ctx: Context, id: int, at: int, news: Secret = "") -> Card:
    encounter = fight.under_way(ctx, id)
    if 0 <= at < len(encounter.foes):
        title, lines, rows = _one_foe(ctx, encounter, at)
    else:
        title, lines, rows = _overview(ctx, encounter)
    return referee_card(title, [*filter(None, [news]), *lines], rows, view=show.to(id, at))


@action(action_ids.panel, referee=True)
def show(ctx: Context, id: int, at: int) -> Card:
    return draw(ctx, id, _picked(ctx, at))


@action("panel-harm", referee=True)
def hurt(ctx: Context, id: int, step: int, at: int) -> Card:
    def move(encounter: Encounter, target: int) -> str:
        loss = words.picked_thing(ctx, harm.can_lose(encounter.foes[target]))
        return moves.harm(ctx, encounter, target, loss)

    return _move(ctx, id, step, at, move)


@action("panel-roll", referee=True)
def roll(ctx: Context, id: int, step: int, at: int, advantage: bool) -> Card:
    return _move(ctx, id, step, at, lambda e, target: moves.roll(ctx, e, target, advantage))


@action("panel-fate", referee=True)
def decide(ctx: Context, id: int, step: int, at: int, fate: str) -> Card:
    if fate not in _FATES:
        raise gone()
    return _move(ctx, id, step, at, lambda e, target: moves.decide(ctx, e, target, _FATES[fate]))


@action("panel-table", referee=True)
def consult(ctx: Context, id: int, nonce: int, which: str) -> Card:
    fight.under_way(ctx, id)
    if which not in _TABLES:
        raise gone()
    ctx.once(nonce)
    return draw(ctx, id, OVERVIEW, "\n".join(moves.consult(ctx, _TABLES[which])))


@action("panel-rout", referee=True)
def rout(ctx: Context, id: int, step: int) -> Card:
    encounter = fight.under_way(ctx, id)
    if step != encounter.moves:
        return draw(ctx, id, OVERVIEW, _MOVED_ON)
    news = moves.rout(ctx, encounter)
    if ctx.caller.blind:
        ctx.posts.append(Card("", [news]))
    return draw(ctx, id, OVERVIEW, bold(news))


@action("panel-named", referee=True)
def name(ctx: Context, id: int, at: int, named: bool) -> Card:
    foes = fight.under_way(ctx, id).foes
    if not 0 <= at < len(foes):
        raise gone()
    scars.mark(ctx, foes[at], many=not named)
    ctx.log_secret(f"{foes[at].name} is {'one of a kind' if named else 'one of many'}")
    return draw(ctx, id, at)


@action("panel-injure", referee=True)
def injure(ctx: Context, id: int, nonce: int) -> Card:
    fight.under_way(ctx, id)
    if hired := next((e for e in followers.everyone(ctx) if str(e.id) in ctx.picked), None):
        ctx.once(nonce)
        ctx.posts.append(followers.inflict(ctx, hired, "injury"))
        return draw(ctx, id, OVERVIEW, f"{hired.name} is injured.")
    if not (ctx.picked and (found := rolling.rollers(ctx, roster.party(ctx)))):
        raise gone()
    ctx.once(nonce)
    ctx.posts.append(inflict(ctx, found[0], "injury"))
    return draw(ctx, id, OVERVIEW, f"{found[0].name} is choosing what the injury costs.")


@action("panel-add-ask", referee=True)
def ask_foes(ctx: Context, id: int) -> Form:
    return foes_form(add_foes.to(id, len(fight.under_way(ctx, id).foes)))


@action("panel-add", referee=True)
def add_foes(ctx: Context, id: int, foes_before: int) -> Card:
    encounter, news = fight.under_way(ctx, id), "Others joined meanwhile, so nobody was added."
    if len(encounter.foes) == foes_before:
        news = moves.add(ctx, encounter, ctx.barred_field("foes", limits.TEXT, required=True))
    return draw(ctx, id, OVERVIEW, news)


@action("panel-end", referee=True)
def end(ctx: Context, id: int) -> Card:
    summary, spoils = moves.end(ctx, fight.under_way(ctx, id))
    ctx.posts += filter(None, [summary, spoils])
    return referee_card("The encounter is over")


def foes_form(action: str) -> Form:
    field = Field("foes", "Foes", "", "As in: 3 redcaps, ogre 4hd", True, limits.TEXT)
    return Form("Who appears?", action, [field])


def _picked(ctx: Context, at: int) -> int:
    """The foe that a menu of foes named, or else the one that the panel is on."""
    return next((int(each) for each in ctx.picked if each.isdecimal() and len(each) < 5), at)


def _move(
    ctx: Context, id: int, step: int, at: int, move: Callable[[Encounter, int], Secret]
) -> Card:
    encounter, target = fight.under_way(ctx, id), _picked(ctx, at)
    if step != encounter.moves or not 0 <= target < len(encounter.foes):
        return draw(ctx, id, at, _MOVED_ON)
    news = move(encounter, target)
    encounter = fight.under_way(ctx, id)
    if ctx.caller.blind:  # the encounter's card cannot be edited from here
        ctx.posts.append(Card("", encounter.latest[-1:]))
    standing = encounter.foes[target].fighting
    return draw(ctx, id, at if standing else OVERVIEW, bold(news))


def _state(foe: Foe) -> str:
    if not foe.fighting:
        return foe.fate
    spare = sum(item.quantity for item in harm.can_lose(foe) if isinstance(item, Item))
    left = [count(len(useful(foe.traits)), "trait"), *([count(spare, "item")] if spare else [])]
    return f"{'allied, ' * (foe.fate == 'allied')}{', '.join(left)} left"


def _overview(ctx: Context, encounter: Encounter) -> tuple[str, list[Secret], list[Row]]:
    id, step = encounter.id, encounter.moves
    every = [Choice(foe.label, str(at), _state(foe)) for at, foe in enumerate(encounter.foes)]
    standing = [every[at] for at, foe in enumerate(encounter.foes) if foe.fighting]
    moods = [Button(word.capitalize(), consult.to(id, new_id(), word)) for word in _TABLES]
    opposed = any(foe.fate == "standing" for foe in encounter.foes)
    ours = rolling.who_menu(
        "Injure one of the party, with no save", injure.to(id, new_id()), roster.shown_party(ctx)
    )
    hired = [Choice(each.name, str(each.id), "follower") for each in followers.everyone(ctx)]
    rows: list[Row] = [
        Menu("Harm a foe", hurt.to(id, step, OVERVIEW), standing),
        Menu("Look at, roll for or defeat a foe", show.to(id, OVERVIEW), every),
        ours._replace(choices=[*ours.choices, *hired]),
        [*moods, Button("All flee", rout.to(id, step))] if opposed else [],
        [Button("Add foes", ask_foes.to(id)), Button("End the encounter", end.to(id), "danger")],
    ]
    alike: dict[str, list[Foe]] = {}
    for foe in encounter.foes:
        alike.setdefault(_state(foe), []).append(foe)
    lines: list[Secret] = [f"{fight.names(foes)}: {state}" for state, foes in alike.items()]
    lines += dict.fromkeys(
        small(f"{e.name}: {shorten(e.note, 200)}") for e in encounter.foes if e.note
    )
    return "Referee's panel", lines, rows


def _one_foe(ctx: Context, encounter: Encounter, at: int) -> tuple[str, list[Secret], list[Row]]:
    foe, ids = encounter.foes[at], (encounter.id, encounter.moves, at)
    known = scars.prepared(ctx, foe.name)
    carried = [barred(words.item_text(item), foe.secret_of(item)) for item in foe.items]
    lines: list[Secret] = [
        *(preparation.nature(known) if known else []),
        *([foe.note] if foe.note else []),
        f"{bold('Traits')} {', '.join(map(words.trait_text, foe.traits)) or 'none'}",
        *([f"{bold('Gear')} {', '.join(carried)}"] if carried else []),
    ]
    back = Button("All foes", show.to(encounter.id, OVERVIEW))
    if named := scars.is_named(ctx, foe):
        lines.append(small(scars.REMEMBERED))
    label = "One of many" if named else "One of a kind"
    marks = [] if foe.twin else [Button(label, name.to(encounter.id, at, not named))]
    if not foe.fighting:
        bring_back = Button("Bring back", decide.to(*ids, "standing"))
        return f"{foe.label} ({foe.fate})", lines, [[bring_back, *marks, back]]
    losses = [words.option_for(each, "cross out", "break") for each in harm.can_lose(foe)]
    rows: list[Row] = [
        Menu("Harm it: what takes the harm?", hurt.to(*ids), losses),
        [
            Button("Roll its save", roll.to(*ids, False), "main"),
            Button("With advantage", roll.to(*ids, True)),
        ],
        [
            Button("Defeat", decide.to(*ids, "defeated"), "danger"),
            Button("Flee", decide.to(*ids, "fled")),
            back,
        ],
    ]
    side = ("Make a foe", "standing") if foe.fate == "allied" else ("Make an ally", "allied")
    return foe.label, lines, [*rows, [Button(side[0], decide.to(*ids, side[1])), *marks]]
