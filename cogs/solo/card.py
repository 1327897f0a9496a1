"""The one card of a game with no referee. It shows only what the party knows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cogs.core import action_ids
from cogs.core.cards import Button, Card, Choice, Menu, Row, Tone
from cogs.core.context import Context
from cogs.core.markup import bold, icon, percent, sections, small, verdict
from cogs.dungeons.words import labels, read_aloud
from cogs.maps.pictures import party_map
from cogs.players import words
from data.records.solo import SoloGame
from data.store.ledger import personal
from rules import limits
from rules.dungeon import delve
from rules.dungeon.key import joined
from rules.language import tr, trn
from rules.ozr import gear, growth, harm
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.saves import save_chance
from rules.secrecy import public
from rules.solo import edges, foes, play, saves
from rules.solo.game import MOODS, Band, Game
from rules.solo.scene import Aside, Move, News, Rolled


def draw(
    ctx: Context, kept: SoloGame, seat: int, news: Sequence[News] = (), new_room: bool = False
) -> Card:
    """The card offers the moves of the adventurer in `seat`, who acted last."""
    game = kept.game
    if game.peril:
        seat = game.peril.seat
    elif game.living and not game.party[seat].alive:
        seat = game.party.index(game.living[0])
    moves = _offered(game, seat)
    story = _sights(game) if new_room else []
    story += _told(news)
    state: list[str] = []
    tone: Tone = "place"
    if not game.living:
        title, tone = tr("Nobody comes back"), "bad"
        state = [
            tr("A new adventurer can take the map back into {dungeon}.", dungeon=game.level.name),
            small(tr("For another dungeon, use \v/solo afresh:true.")),
        ]
    elif game.peril:
        title, tone = icon("failure", tr("{who} fails the save", who=game.party[seat].name)), "bad"
        state += [] if news else words.roll_lines(game.peril.roll)
        state.append(tr("At stake: {stakes}.", stakes=bold(saves.stakes(game, game.peril.deed))))
        if game.peril.harm:
            cost = tr("It costs a trait, or gear that protects. With neither, it kills.")
            state.append(small(cost))
    elif game.in_town:
        title, tone = tr("In town"), "good" if game.cleared else "place"
        state = [tr("Go down again when you are ready.")]
        if game.living[1:]:
            state.append(small(tr("The choices below are {who}'s.", who=game.party[seat].name)))
    else:
        title = delve.names(game.plan, game.progress)[game.progress.here]
        tone = "fight" if game.band or game.site.snare else "place"
        # While a danger is being dealt with, the room's description is not repeated.
        if not (new_room or (news and (game.band or game.site.snare))):
            story += _sights(game)
        state += _room(game)
    state += (_terms(game, seat, each) for each in moves if not each.menu)
    lines = sections([*story, *state], _party(game) if game.living else [])
    calm = game.living and not (game.in_town or game.peril or (game.band and game.band.fighting))
    # A map of one room tells no more than its buttons do.
    mapped = calm and game.progress.seen[1:]
    picture = party_map(delve.known(game.plan, game.progress), close=True) if mapped else None
    rows = [*_rows(kept, seat, moves), _standing_buttons(ctx, kept)]
    where = tr("{dungeon}, depth {depth}", dungeon=game.level.name, depth=game.depth)
    view, above = action_ids.solo_show.to(kept.id), "" if game.in_town else where
    return Card(title, lines, rows, tone, view=view, picture=picture, above=above)


def _offered(game: Game, seat: int) -> list[Move]:
    """Exits are labelled as on any room card."""
    called = iter(
        labels(
            game.plan,
            game.progress,
            [way for way in delve.ways(game.plan, game.progress) if way.end],
        )
    )
    return [each._replace(label=each.label or next(called)) for each in play.moves(game, seat)]


def _told(news: Sequence[News]) -> Iterator[str]:
    for each in news:
        if isinstance(each, Aside):
            yield small(each.text)
        elif isinstance(each, Rolled):
            yield f"{each.who}: {bold(verdict(each.roll.success))}"
            yield from words.roll_lines(each.roll, each.stat, each.helped_by)
        else:
            yield each


def _sights(game: Game) -> list[str]:
    band = game.site.band
    return [read_aloud(joined([game.site.aloud, band.sign if band and not band.tried else ""]))]


def _room(game: Game) -> Iterator[str]:
    site, band = game.site, game.band
    if band:
        yield from _foes(band)
    if game.met:
        return
    if snare := site.snare:
        yield bold(public(snare.trap.sign))
        if snare.studied:
            yield tr("The danger: {stakes}.", stakes=public(snare.trap.stakes))
        else:
            yield tr("Something is wrong here.")
        stakes = saves.stakes(game, "cross")
        yield small(
            tr("The right way past needs no save. Any other risks {stakes}.", stakes=stakes)
        )
    elif site.cache:
        yield bold(site.cache)
    elif site.hoard:
        found = tr("They have treasure here.") if band else tr("Treasure lies here.")
        yield icon("coins", bold(found))
        if band and not band.fighting:
            yield small(tr("Win them over, and it is yours."))
            if band.master:
                yield small(tr("They rule here, and will miss it at once if it is stolen."))


def _foes(band: Band) -> Iterator[str]:
    mood = MOODS[band.mood] if band.aware else tr("unaware of you")
    yield icon("fight", f"{bold(foes.called(band))}: {mood}")
    yield band.nature.tell if band.watched else band.looks
    if band.fighting:
        blows = trn(
            "It would take {n} blow to finish them, unless they flee first.",
            "It would take {n} blows to finish them, unless they flee first.",
            sum(len(harm.can_lose(foe)) + 1 for foe in band.foes),
        )
        yield small(blows)
        yield small(tr("Talk: what they want needs no save. Anything else risks injury."))
    elif band.in_the_way and not band.tried:
        yield small(tr("Talk: what they want needs no save, and what they hate starts a fight."))


def _terms(game: Game, seat: int, offer: Move) -> str:
    """A line on what a move risks, so that the player knows before rolling."""
    if offer.note and offer.key.startswith("go-"):
        return f"{offer.label.replace(':', ',')}: {offer.note}."
    if not offer.save:
        return offer.note and small(f"{offer.label.partition(' (')[0]}: {offer.note}.")
    edge, who = edges.advantage(game, seat, offer.save), game.party[seat]
    odds, stakes = percent(save_chance(who.luck, bool(edge))), saves.stakes(game, offer.save)
    move = tr("{move} ({who})", move=offer.label, who=who.name) if game.living[1:] else offer.label
    if not edge:
        return small(tr("{move}: {odds} chance, or {stakes}.", move=move, odds=odds, stakes=stakes))
    return small(
        tr(
            "{move}: {odds} chance with {edge}, or {stakes}.",
            move=move,
            odds=odds,
            edge=edge,
            stakes=stakes,
        )
    )


def _party(game: Game) -> Iterator[str]:
    for who in game.living:
        whole = [each.name for each in harm.can_lose(who) if isinstance(each, Item)]
        purse = [_xp(who), f"{who.coins:,}c"] if game.in_town else []
        facts = [words.brief(who), *filter(None, [", ".join(whole)]), *purse]
        yield f"{bold(who.name)}: {' · '.join(facts)}"
    for each in game.hirelings:
        traits = ", ".join(map(words.trait_text, each.traits))
        yield tr("{name}, hireling: {traits}", name=each.name, traits=traits)
    if not game.in_town:
        lights = sum(map(gear.lights, game.living))
        light = trn("{n} light", "{n} lights", lights) if lights else tr("dark: no advantage")
        haul = tr("Haul {worth} of {goal}c", worth=bold(f"{game.haul.worth:,}c"), goal=game.goal)
        yield f"{icon('coins', haul)} · {icon('light', light)}"


def _xp(who: Adventurer) -> str:
    return tr("xp {xp} of {needed}", xp=who.xp, needed=growth.xp_needed(who))


def _standing_buttons(ctx: Context, kept: SoloGame) -> list[Button]:
    """Nobody else can reach a game in one's own space, so it has no Join."""
    game, shared = kept.game, ctx.caller.place.home != personal(kept.owner)
    buttons = [Button(tr("Sheets"), action_ids.solo_sheets.to(kept.id))] if game.living else []
    if game.in_town and game.living[1:]:
        buttons.insert(0, Button(tr("My choices"), action_ids.solo_show.to(kept.id)))
    if shared and not game.peril and 0 < len(game.living) < limits.SOLO_PARTY:
        buttons.append(Button(tr("Join"), action_ids.solo_join.to(kept.id)))
    return buttons


def _rows(kept: SoloGame, seat: int, moves: list[Move]) -> list[Row]:
    game = kept.game
    deeds, exits, menus = [], [], defaultdict(list)
    for each in moves:
        to = action_ids.solo.to(kept.id, kept.step, seat, each.key)
        if each.menu:
            menus[each.menu].append(Choice(each.label, each.key, each.note))
        elif each.key.startswith("go-"):
            exits.append(Button(each.label, to))
        elif each.key == "leave":
            enough = game.haul.worth >= game.goal
            exits.append(Button(each.label, to, "main" if enough else "plain"))
        else:
            deeds.append(Button(each.label, to, "danger" if each.key == "die" else "plain"))
    if game.in_town and game.living:
        label = tr("Go deeper") if game.cleared else tr("Try another dungeon")
        exits.append(Button(label, action_ids.solo_on.to(kept.id, kept.step), "main"))
    listed = [
        Menu(prompt, action_ids.solo.to(kept.id, kept.step, seat, f"menu-{at}"), each)
        for at, (prompt, each) in enumerate(menus.items())
    ]
    if "return" in {each.key.partition("-")[0] for each in moves}:
        return [deeds, *listed[:-1], exits, listed[-1]]
    return [deeds, *listed, exits]


def sheet_lines(game: Game) -> Iterator[str]:
    for who in game.living:
        yield f"{bold(who.name)}: {tr('luck {n}', n=who.luck)} · {_xp(who)} · {who.coins:,}c"
        for trait in who.traits:
            yield _with_use(words.trait_text(trait), "" if trait.lost else trait.name)
        for item in who.items:
            yield _with_use(words.item_text(item), "" if item.broken else item.name)
        yield ""
    haul = [f"{game.haul.coins:,}c"] * bool(game.haul.coins)
    things = ", ".join([*haul, *map(words.item_text, game.haul.items)])
    yield icon("coins", tr("Haul: {things}", things=things) if things else tr("Haul: nothing"))


def _with_use(text: str, name: str) -> str:
    use = edges.good_for(name)
    return f"• {text}: {use}" if use else f"• {text}"
