"""How the dice have fallen, for the player who suspects them."""

from fractions import Fraction

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Picture
from cogs.core.context import Context
from cogs.core.markup import bold, face, percent, small
from cogs.dice.chart import Chart, sketch
from data.records.campaign import Player
from rules import language
from rules.dice_counts import COUNTED, Counts
from rules.language import later, tr, trn
from rules.text import shorten

_PLAYERS = 8  # who have a line of their own
_RARE = 0.01
_WHAT = later(
    "Counted for whoever threw them: the party's saves, \v/hit, \v/wit and \v/roll, unless hidden."
)


@action("journal-dice")
def show(ctx: Context, sides: int) -> Card:
    """The counts for one die. With 0 sides, for the die that has been thrown most."""
    thrown: dict[int, list[tuple[Player, Counts]]] = {}
    for player in ctx.all(Player):
        for faces in filter(any, player.thrown):
            thrown.setdefault(len(faces), []).append((player, Counts(faces)))
    totals = {n: Counts.of(n, (e.faces for _, e in thrown[n])) for n in COUNTED if n in thrown}
    if not totals:
        return Card(
            tr("The dice"), [tr("None has been counted yet."), small(tr(_WHAT))], private=True
        )
    if not (total := totals.get(sides or max(totals, key=lambda n: totals[n].throws))):
        raise gone()
    ranked = sorted(thrown[total.sides], key=lambda e: (e[0].id != ctx.user, -e[1].throws))
    players = tuple((shorten(player.name, 20), each) for player, each in ranked[:_PLAYERS])
    lines = [_verdict(total), "", *_by_face(total), "", bold(tr("By player"))]
    for number, (name, each) in enumerate(players, 1):
        low, high = (language.decimal(average, 2) for average in each.usual_averages())
        said = tr(
            "{name} averages {average} in {throws}",
            name=name,
            average=language.decimal(each.average, 2),
            throws=each.throws,
        )
        lines.append(f"{number}) {said}")
        lines.append(small(tr("Fair dice: {low} to {high}, 19 times in 20", low=low, high=high)))
    if rest := len(ranked[_PLAYERS:]):
        lines.append(trn("And {n} other player.", "And {n} other players.", rest))
    alt = tr(
        "How often each face of the d{sides} came up, beside the {count} that chance predicts, and "
        "each player's average within its usual range.",
        sides=total.sides,
        count=language.decimal(total.expected, 1),
    )
    return Card(
        trn(
            "The d{sides}, in {n} throw",
            "The d{sides}, in {n} throws",
            total.throws,
            sides=total.sides,
        ),
        [*lines, small(tr(_WHAT))],
        [[Button(f"d{n}", show.to(n)) for n in totals if n != total.sides]],
        private=True,
        picture=Picture("dice.png", alt, Chart(total, players), _paint, sketch),
    )


def _verdict(total: Counts) -> str:
    if total.throws < total.enough:
        return tr("Too few to judge: that takes {enough} throws.", enough=total.enough)
    odds = total.as_uneven()
    share = percent(Fraction(min(max(odds, 1e-6), 1 - 1e-6)))
    verdict = bold(tr("Unusual.") if odds < _RARE else tr("Nothing unusual."))
    return tr(
        "{verdict} Fair dice fall at least this unevenly {share} of the time.",
        verdict=verdict,
        share=share,
    )


def _by_face(total: Counts) -> list[str]:
    name = face if total.sides == 6 else str
    cells = [
        f"{bold(name(at))} ×{language.number(times)}" for at, times in enumerate(total.faces, 1)
    ]
    width = 3 if total.sides % 3 == 0 else 4
    predicted = tr("chance predicts {count}", count=language.decimal(total.expected, 1))
    return [
        f"{bold(tr('By face'))} · {predicted}",
        *(" · ".join(cells[at : at + width]) for at in range(0, len(cells), width)),
    ]


def _paint(chart: Chart) -> bytes:
    from cogs.dice.chart_ink import paint  # so that a bot which draws nothing never loads Pillow

    return paint(chart)
