"""The card of a roll on a table, and its buttons: again, reveal, the fight and the loot."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import astuple, replace

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Field, Reply, referee_card, referee_form
from cogs.core.context import Context
from cogs.core.markup import bold, icon, small
from cogs.encounters import fight, moves, panel
from cogs.items import loot
from cogs.players import lore
from cogs.prepared import tables
from cogs.prepared.preparation import NPCS
from cogs.saves import fights
from data.records.base import new_id
from data.records.tables import Deck, Outcome, Press, TableRoll
from data.repositories.tables import Found
from rules import limits
from rules.language import tr, trn
from rules.ozr import loot_line
from rules.ozr.foes_line import muster, reads_as_foes
from rules.refusal import Refusal
from rules.secrecy import Barred, barred, hidden, public, rejoined
from rules.tables.rolling import Result
from rules.text import fold, shorten
from rules.vocabulary import known_as

_HEADLINE = 60  # characters


def roll(ctx: Context, found: Found, times: int, private: bool, modifier: int = 0) -> Card:
    name, player = found.name, not ctx.referee
    results = tables.roll(ctx, found, times, modifier=modifier, for_player=player)
    results = [each for each in results if each.steps]
    if not results:
        buttons = [
            Button(tr("Shuffle"), shuffle.to(found.id, times, private), "main")
        ] * ctx.referee
        said = [] if buttons else [tr("It is spent until a referee shuffles it.")]
        title = tr("Every entry has come up")
        return Card(title, said, [buttons], private=True, fresh=not private, above=name)
    outcomes = tuple(
        tables.outcome(_with_offers(ctx, each), private and ctx.referee) for each in results
    )
    rolled = TableRoll(
        id=new_id(),
        table=found.id,
        name=name,
        times=times,
        outcomes=outcomes,
        left=_left(ctx, found),
        private=private,
        modifier=modifier,
    )
    if not private or player:
        rolls = tr("{who} rolls on {table}", who=ctx.caller.name, table=name)
        ctx.log(rolls, *_public_lines(rolled), private=private)
    if (private and not player) or any(hidden(part) for e in outcomes for part in astuple(e)):
        ctx.log_secret(tr("Rolled on {table}", table=name), *_whole_lines(rolled))
    if not private:
        _hear(ctx, rolled)
    buttons = _buttons(rolled) if ctx.referee or not private else []
    if buttons:
        ctx.make_room(ctx.all(TableRoll), limits.TABLE_ROLLS)
        ctx.add(rolled)
    return _card(ctx, rolled, buttons)


@action("table-roll")
def again(ctx: Context, id: int, times: int, private: bool, nonce: int) -> Card:
    return modified(ctx, id, times, private, nonce, 0)


@action("table-roll-with")
def modified(ctx: Context, id: int, times: int, private: bool, nonce: int, modifier: int) -> Card:
    if not 1 <= times <= limits.REPEATS or abs(modifier) > limits.TABLE_MODIFIER:
        raise gone()
    card = roll(ctx, tables.by_id(ctx, id), times, private, modifier)
    if nonce and ctx.notes.rolled:
        ctx.once(nonce)
    return dataclasses.replace(card, fresh=not (private and nonce))


@action("table-shuffle-roll", referee=True)
def shuffle(ctx: Context, id: int, times: int, private: bool) -> Card:
    """For a deck that is spent, so a second press does not shuffle it again."""
    found = tables.by_id(ctx, id)
    if not 1 <= times <= limits.REPEATS:
        raise gone()
    if not _left(ctx, found):
        tables.shuffle(ctx, found)
    return roll(ctx, found, times, private)


@action("table-reveal", referee=True)
def reveal(ctx: Context, id: int) -> Card:
    rolled = _rolled(ctx, id)
    if "reveal" not in rolled.pressed:
        _post(ctx, [each.text or each.foes or each.loot for each in rolled.outcomes])
        _hear(ctx, rolled)
    return _pressed(ctx, rolled, "reveal")


@action("table-sign", referee=True)
def foreshadow(ctx: Context, id: int) -> Card:
    rolled = _rolled(ctx, id)
    if "sign" not in rolled.pressed:
        _post(ctx, [each.sign for each in rolled.outcomes])
    return _pressed(ctx, rolled, "sign")


@action("table-fight", referee=True)
def start_fight(ctx: Context, id: int) -> Reply:
    rolled = _rolled(ctx, id)
    if "fight" not in rolled.pressed:
        foes = ctx.barred_field("foes", limits.TEXT, required="foes" in ctx.typed)
        if not (foes := foes or _foes(ctx, rolled)):
            return panel.foes_form(start_fight.to(id))
        if encounter := fights.here(ctx):
            moves.add(ctx, encounter, foes)
        card = fight.show(ctx, (encounter or moves.start(ctx, foes)).id)
        ctx.posts.append(dataclasses.replace(card, fresh=True))
    return _pressed(ctx, rolled, "fight")


@action("table-loot", referee=True)
def show_loot(ctx: Context, id: int) -> Reply:
    rolled = _rolled(ctx, id)
    if "loot" not in rolled.pressed:
        line = ctx.barred_field("loot", limits.TEXT) or rejoined(
            ", ", (each.loot for each in rolled.outcomes if each.loot)
        )
        try:
            haul = loot_line.read(ctx.dice, line)
        except Refusal as reason:
            if ctx.typed:
                raise
            hint = shorten(str(reason), limits.NAME)
            field = Field("loot", tr("Loot"), line[: limits.TEXT], hint, True, limits.TEXT, True)
            return referee_form(tr("What is found?"), show_loot.to(id), [field])
        ctx.posts.append(loot.laid_out(ctx, haul))
    return _pressed(ctx, rolled, "loot")


def _with_offers(ctx: Context, result: Result) -> Result:
    """An entry that is nothing but loot, or nothing but foes, needs no label."""
    if result.foes or result.loot or not (text := public(result.text)):
        return result
    if loot_line.reads_as_loot(text):
        return result._replace(loot=result.text)
    if len(text) <= limits.NAME and reads_as_foes(text, list(NPCS.known(ctx).values())):
        return result._replace(foes=result.text)
    return result


def _foes(ctx: Context, rolled: TableRoll) -> Barred:
    """Nothing if they cannot be mustered as they are written, so that the referee is asked."""
    line = rejoined("; ", (each.foes for each in rolled.outcomes if each.foes))
    try:
        muster(lambda sides: 1, line, list(NPCS.known(ctx).values()), [])
    except Refusal:
        return ""
    return line if len(line) <= limits.TEXT else ""


def _left(ctx: Context, found: Found) -> int | None:
    if not found.table.deck:
        return None
    deck = ctx.get(Deck, found.id) or Deck(id=found.id, drawn="0")
    unspent = found.table.odds.possible & ~int(deck.drawn, 16) & ~int(found.table.gaps, 16)
    return max(found.table.size - deck.dealt, 1) if unspent else 0


def _rolled(ctx: Context, id: int) -> TableRoll:
    if not (rolled := ctx.get(TableRoll, id)):
        raise gone()
    return rolled


def _post(ctx: Context, texts: Sequence[Barred]) -> None:
    if lines := list(filter(None, map(public, texts))):
        ctx.log(*lines, recap=True)
        ctx.posts.append(Card("", lines))


def _hear(ctx: Context, rolled: TableRoll) -> None:
    """What is told from a table of rumours joins the lore. Only its name says that it is one."""
    kinds = {
        fold(each) for each in known_as("rumour, rumours, rumor, rumors, gossip, talk, hearsay")
    }
    if not kinds.isdisjoint(map(fold, re.findall(r"\w+", rolled.name))):
        for each in rolled.outcomes:
            lore.learn(ctx, "rumour", public(each.text), public(each.text), hidden(each.text))


def _pressed(ctx: Context, rolled: TableRoll, press: Press) -> Card:
    if press not in rolled.pressed:
        rolled = ctx.put(replace(rolled, pressed=(*rolled.pressed, press)))
    return _card(ctx, rolled, _buttons(rolled))


def _shown(outcome: Outcome) -> Outcome:
    """What players may see of it."""
    text, foes, loot, sign, dice = map(public, astuple(outcome))
    if not (text or foes or loot or sign) and any(astuple(outcome)[:4]):
        text = tr("Only a referee can read what came up.")
    return Outcome(text, foes, loot, sign, dice)


def _public_lines(rolled: TableRoll) -> list[str]:
    shown = replace(rolled, outcomes=tuple(map(_shown, rolled.outcomes)))
    return [public(line) for line in _whole_lines(shown)]


def _whole_lines(rolled: TableRoll) -> list[Barred]:
    lines = [line for each in rolled.outcomes for line in _told(each)]
    if rolled.left is not None:
        lines.append(
            small(trn("{n} entry left in the deck", "{n} entries left in the deck", rolled.left))
        )
    return lines


def _told(outcome: Outcome) -> list[Barred]:
    parts = {
        bold(tr("Sign")): outcome.sign,
        icon("fight", bold(tr("Foes"))): outcome.foes,
        icon("coins", bold(tr("Loot"))): outcome.loot,
    }
    lines = [
        rejoined(" ", [name, part])
        for name, part in parts.items()
        if part not in ("", outcome.text)
    ]
    told = [*filter(None, [outcome.text]), *lines] or [tr("Nothing: no entry has that roll.")]
    dice = public(outcome.dice)
    return [*told, *filter(None, [barred(dice and small(dice), hidden(outcome.dice))])]


def _buttons(rolled: TableRoll) -> list[Button]:
    """On a public card, no button may hint at foes or loot that are in bars."""
    id, offers = rolled.id, dict[Press, Button]()
    outcomes = rolled.outcomes if rolled.private else list(map(_shown, rolled.outcomes))
    if rolled.private and any(each.sign for each in outcomes):
        offers["sign"] = Button(tr("Post the sign"), foreshadow.to(id))
    if rolled.private and any(each.text or each.foes or each.loot for each in outcomes):
        offers["reveal"] = Button(tr("Reveal"), reveal.to(id))
    if any(each.foes for each in outcomes):
        offers["fight"] = Button(tr("Start the fight"), start_fight.to(id), "main", "fight")
    if any(each.loot for each in outcomes):
        style: Literal["plain", "main"] = "plain" if "fight" in offers else "main"
        offers["loot"] = Button(tr("Show the loot"), show_loot.to(id), style, "coins")
    return [button for press, button in offers.items() if press not in rolled.pressed]


def _card(ctx: Context, rolled: TableRoll, buttons: Sequence[Button]) -> Card:
    same = rolled.table, rolled.times, rolled.private, rolled.id
    once_more = modified.to(*same, rolled.modifier) if rolled.modifier else again.to(*same)
    rows = [[Button(tr("Again"), once_more, icon="roll"), *buttons]]
    if rolled.private and ctx.referee:
        above, title, lines = _laid_out(rolled, rolled.name, _whole_lines(rolled))
        return referee_card(title, lines, rows, above=above)
    above, title, lines = _laid_out(rolled, public(rolled.name), _public_lines(rolled))
    said = [public(line) for line in lines]
    return Card(public(title), said, rows, private=rolled.private, above=public(above))


def _laid_out(
    rolled: TableRoll, name: str, lines: Sequence[Barred]
) -> tuple[Barred, Barred, Sequence[Barred]]:
    """What is above the headline, the headline and the rest. One brief result is the headline."""
    first = lines[0]
    brief = len(first) <= _HEADLINE and "\n" not in first and not hidden(first)
    if len(rolled.outcomes) == 1 and brief and rolled.outcomes[0].text:
        return name, first, lines[1:]
    return "", name, lines
