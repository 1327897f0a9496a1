"""/oracle."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import bold, chance, small
from rules import limits
from rules.refusal import Refusal
from rules.solo import oracle
from rules.solo.oracle import Odds

_ANSWERS = {
    (True, "and"): ("Yes, and…", "It is so, and more than you thought."),
    (True, ""): ("Yes", ""),
    (True, "but"): ("Yes, but…", "It is so, with a catch."),
    (False, "but"): ("No, but…", "It is not so, though something comes close."),
    (False, ""): ("No", ""),
    (False, "and"): ("No, and…", "It is not so, and further from it than you thought."),
}


class Oracle(Cog):
    @command("Ask the dice a question of yes or no")
    def oracle(
        self,
        ctx: Context,
        question: Annotated[str, Option("As in: Is the door locked?", most=limits.LINE)],
        odds: Annotated[Odds, Option("How likely a yes is; even unless told")] = "even",
    ) -> Card:
        if not question:
            raise Refusal("The question is empty; ask one that yes or no can answer.")
        answer = oracle.ask(ctx.dice, odds)
        title, meaning = _ANSWERS[answer.yes, answer.twist]
        highest = oracle.HIGHEST_YES[odds]
        lines = [
            f"“{question}”",
            meaning,
            f"Rolled {bold(str(answer.face))}; yes on {highest}{' or less' * (highest > 1)}",
            f"Then {bold(str(answer.second))}; 1 adds “and”, 6 “but”",
            small(f"Chance of yes {chance(oracle.chance_of_yes(odds))}: {odds}"),
        ]
        return Card(f"The oracle: {title}", [line for line in lines if line])
