"""/oracle: yes or no, or for whoever is stuck a prompt or a twist."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command, of_a_command
from cogs.core.context import Context
from cogs.core.markup import bold, chance, quote, small
from data.repositories import tables
from rules import limits
from rules.language import later, tr
from rules.secrecy import public
from rules.solo import oracle
from rules.solo.oracle import Odds
from rules.tables.rolling import Roller
from rules.tables.table import RollTable
from rules.text import fold

_ANSWERS = {
    (True, "and"): (later("Yes, and…"), later("It is so, and more than you thought.")),
    (True, ""): (later("Yes"), None),
    (True, "but"): (later("Yes, but…"), later("It is so, with a catch.")),
    (False, "but"): (later("No, but…"), later("It is not so, though something comes close.")),
    (False, ""): (later("No"), None),
    (False, "and"): (
        later("No, and…"),
        later("It is not so, and further from it than you thought."),
    ),
}


class Oracle(Cog):
    @command("Ask the dice a question of yes or no, or ask nothing and get a prompt")
    def oracle(
        self,
        ctx: Context,
        question: Annotated[str, Option("As in: Is the door locked?", most=limits.LINE)] = "",
        odds: Annotated[Odds, Option("How likely a yes is; even unless told")] = "even",
    ) -> Card:
        if not question:
            return nudge(ctx, False)
        answer = oracle.ask(ctx.dice, odds)
        title, meaning = _ANSWERS[answer.yes, answer.twist]
        face, highest = bold(str(answer.face)), oracle.HIGHEST_YES[odds]
        likely = chance(oracle.chance_of_yes(odds))
        lines = [
            f"“{question}”",
            *([tr(meaning)] if meaning else []),
            tr("Rolled {face}; yes on {highest} or less", face=face, highest=highest)
            if highest > 1
            else tr("Rolled {face}; yes on 1", face=face),
            tr("Then {face}; 1 adds “and”, 6 “but”", face=bold(str(answer.second))),
            small(tr("Chance of yes {chance}: {odds}", chance=likely, odds=of_a_command(odds))),
        ]
        return Card(tr("The oracle: {answer}", answer=tr(title)), lines, [_nudges()])


@action("oracle-nudge")
def nudge(ctx: Context, twist: bool) -> Card:
    result = Roller(ctx.dice, _shipped).roll(_shipped("Twists" if twist else "Prompts"))
    title = tr("The oracle: a twist") if twist else tr("The oracle: what happens next")
    return Card(title, [quote(public(result.text))], [_nudges()], "story", fresh=True)


def _shipped(name: str) -> RollTable:
    """Never the campaign's own table of that name, which may be a secret."""
    return tables.shipped()[fold(name)].table


def _nudges() -> list[Button]:
    return [Button(tr("A prompt"), nudge.to(False)), Button(tr("A twist"), nudge.to(True))]
