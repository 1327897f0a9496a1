"""Each player's record of their adventurers: who died, who failed and who won."""

from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Card
from cogs.core.context import Context
from cogs.core.markup import bold
from data.records.base import new_id
from data.records.solo import SoloGame, SoloRun
from data.repositories import solo
from rules import limits
from rules.language import tr, trn
from rules.solo import powers
from rules.solo.game import Game


def keep(ctx: Context, kept: SoloGame, before: Game) -> None:
    """Enter those whom the last move killed, and if it ended the quest, the rest."""
    game = kept.game
    for seat, (who, player) in enumerate(zip(game.party, kept.players, strict=True)):
        lived = seat < len(before.party) and before.party[seat].alive
        if player and lived and (game.ending or not who.alive):
            ctx.make_room(ctx.owned(SoloRun, player), limits.SOLO_RECORD)
            run = SoloRun(
                id=new_id(),
                owner=player,
                adventurer=who.name,
                calling=game.callings[seat],
                quest=game.quest.name,
                depth=game.depth,
                coins=who.coins,
                fate="died" if not who.alive else "lost" if game.ending == "lost" else "won",
                place=game.level.name,
            )
            ctx.add(run)


@action(action_ids.solo_record)
def show(ctx: Context) -> Card:
    runs = ctx.owned(SoloRun, ctx.user)
    won = len({run.quest for run in runs if run.fate == "won"})
    lines = [_line(run) for run in reversed(runs)] or [tr("Nobody yet. Win, lose or die first.")]
    tally = trn(
        "{n} of {all} quests won", "{n} of {all} quests won", won, all=len(solo.lore().quests)
    )
    view = action_ids.solo_record.to()
    return Card(tr("Your adventurers"), lines, private=True, fresh=True, view=view, above=tally)


def _line(run: SoloRun) -> str:
    fate = {
        "won": tr("Won {quest}, and retired on {coins}c.", quest=run.quest, coins=run.coins),
        "lost": tr(
            "Ran out of time at depth {depth} of {quest}.", depth=run.depth, quest=run.quest
        ),
        "died": tr(
            "Died in {place}, at depth {depth} of {quest}.",
            place=run.place,
            depth=run.depth,
            quest=run.quest,
        ),
    }
    return f"{bold(run.adventurer)}, {powers.title(run.calling)}. {fate[run.fate]}"
