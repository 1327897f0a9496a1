"""How the dice have fallen, for the player who suspects them."""

from fractions import Fraction

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Picture
from cogs.core.context import Context
from cogs.core.markup import bold, face, percent, small
from cogs.dice.chart import Chart, sketch
from data.records.campaign import Player
from rules.dice_counts import COUNTED, Counts
from rules.language import tr
from rules.text import count, shorten

_PLAYERS = 8  # who have a line of their own
_RARE = 0.01
_WHAT = small(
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
        return Card(tr("The dice"), [tr("None has been counted yet."), _WHAT], private=True)
    if not (total := totals.get(sides or max(totals, key=lambda n: totals[n].throws))):
        raise gone()
    ranked = sorted(thrown[total.sides], key=lambda e: (e[0].id != ctx.user, -e[1].throws))
    players = tuple((shorten(player.name, 20), each) for player, each in ranked[:_PLAYERS])
    lines = [_verdict(total), "", *_by_face(total), "", bold("By player")]
    for number, (name, each) in enumerate(players, 1):
        low, high = each.usual_averages()
        lines.append(f"{number}) {name} averages {each.average:.2f} in {each.throws:,}")
        lines.append(small(f"Fair dice: {low:.2f} to {high:.2f}, 19 times in 20"))
    if rest := len(ranked[_PLAYERS:]):
        lines.append(f"And {count(rest, 'other player')}.")
    alt = (
        f"How often each face of the d{total.sides} came up, beside the {total.expected:,.1f} "
        "that chance predicts, and each player's average within its usual range."
    )
    return Card(
        f"The d{total.sides}, in {count(total.throws, 'throw')}",
        [*lines, _WHAT],
        [[Button(f"d{n}", show.to(n)) for n in totals if n != total.sides]],
        private=True,
        picture=Picture("dice.png", alt, Chart(total, players), _paint, sketch),
    )


def _verdict(total: Counts) -> str:
    if total.throws < total.enough:
        return f"Too few to judge: that takes {total.enough} throws."
    odds = total.as_uneven()
    share = percent(Fraction(min(max(odds, 1e-6), 1 - 1e-6)))
    verdict = bold("Unusual." if odds < _RARE else "Nothing unusual.")
    return f"{verdict} Fair dice fall at least this unevenly {share} of the time."


def _by_face(total: Counts) -> list[str]:
    name = face if total.sides == 6 else str
    cells = [f"{bold(name(at))} ×{times:,}" for at, times in enumerate(total.faces, 1)]
    width = 3 if total.sides % 3 == 0 else 4
    return [
        f"{bold('By face')} · chance predicts {total.expected:,.1f}",
        *(" · ".join(cells[at : at + width]) for at in range(0, len(cells), width)),
    ]


def _paint(chart: Chart) -> bytes:
    from cogs.dice.chart_ink import paint  # so that a bot which draws nothing never loads Pillow

    return paint(chart)
