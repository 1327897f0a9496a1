"""Looking at a character of either kind."""

from dataclasses import replace
from typing import Annotated

from discord.ext.commands import Cog

from cogs.adventurers import sheet as adventurers
from cogs.books.pages import hero_card
from cogs.books.stories import stories
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import bold, chance, small
from cogs.heroes import sheet as heroes
from cogs.players import actors, roster
from cogs.players.actors import Who
from data.records.characters import Character
from data.records.solo import SoloGame
from rules.gamebook.hero import Hero
from rules.language import tr, trc
from rules.ozr.saves import save_chance
from rules.refusal import Refusal

MEMBER_MENU = "Character sheet"


class Sheets(Cog):
    @command("Show a character's sheet")
    def sheet(self, ctx: Context, character: Who = "") -> Card:
        player = ctx.player(ctx.user)
        if not character and player and (player.last == "book" or not roster.active(ctx)):
            for story in stories(ctx, together=False):
                if story.recruit or story.reading:
                    return hero_card(story)
        games = ctx.owned(SoloGame, ctx.user)
        if games and not (character or roster.active(ctx) or actors.borrowed(ctx)):
            raise Detour(
                tr(
                    "{name} is under Sheets on the card of \v/solo; for a game with a referee, get "
                    "an adventurer here.",
                    name=games[-1].game.party[0].name,
                ),
                *roster.new_adventurer(),
            )
        return sheet_card(ctx, actors.seen(ctx, character))

    @command("Show a character's exact chances")
    def odds(
        self,
        ctx: Context,
        character: Who = "",
        luck: Annotated[int | None, Option("The chances at this luck, with no sheet")] = None,
    ) -> Card:
        if luck is not None:
            return Card(tr("Chances at luck {luck}", luck=luck), _save_odds(luck))
        if not character and not roster.active(ctx):
            return Card(tr("Chances of a save"), _every_luck())
        sheet = actors.seen(ctx, character).sheet
        if isinstance(sheet, Hero):
            return Card(tr("{name}'s chances", name=sheet.name), heroes.odds_lines(sheet))
        return Card(
            tr("{name}'s chances at luck {luck}", name=sheet.name, luck=sheet.luck),
            _save_odds(sheet.luck),
        )


@action("member-sheet")
def member_sheet(ctx: Context, user: int) -> Card:
    """A look at whom someone plays. A sheet's own buttons answer in public, so they stay off it."""
    if not (character := roster.played_last(ctx, user) if user > 0 else None):
        if user == ctx.user:
            raise Detour(tr("You have no adventurer yet; get one here."), *roster.new_adventurer())
        raise Refusal(
            tr("They have no character in this campaign; \v/character list shows who has.")
        )
    card = sheet_card(ctx, character)
    rows = [[Button(tr("Post it here"), card.view)] if card.view else []]
    return replace(card, rows=rows, private=True, view=member_sheet.to(user))


def sheet_card(ctx: Context, character: Character) -> Card:
    if isinstance(character.sheet, Hero):
        return heroes.sheet_card(ctx, character)
    return adventurers.sheet_card(ctx, character)


def _save_odds(luck: int) -> list[str]:
    return [
        f"{bold(trc('the roll', 'Save'))} {chance(save_chance(luck))}",
        f"{bold(tr('With advantage'))} {chance(save_chance(luck, True))}",
    ]


def _every_luck() -> list[str]:
    rows = {
        tr("Luck 0 or 1"): 1,
        **{tr("Luck {n}", n=n): n for n in (2, 3, 4)},
        tr("Luck 5 or more"): 5,
    }
    return [
        small(tr("With one die, then with advantage")),
        *(
            f"{bold(label)} {chance(save_chance(n))} · {chance(save_chance(n, True))}"
            for label, n in rows.items()
        ),
    ]
