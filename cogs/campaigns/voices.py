"""/say: narration, a character's words, and whispers."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.campaigns import secret_notes
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.context import Context, Person
from cogs.core.markup import small
from cogs.core.typed_secrets import post_apart
from cogs.pictures import portraits
from cogs.players import actors, lore, roster
from cogs.prepared.preparation import NPCS
from data.records.base import new_id
from data.records.characters import Character
from data.records.things import Follower
from data.records.voices import Whisper
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, public
from rules.text import fold


def _voices(ctx: Context) -> list[str]:
    own = [each.name for each in ctx.all(Character) if actors.plays(ctx, each)]
    others = [each.name for each in ctx.all(Follower)]
    return [*own, *others, *NPCS.names(ctx)] if ctx.referee else own


class Voices(Cog):
    @command("Speak as your character, narrate, or whisper to one player")
    def say(
        self,
        ctx: Context,
        text: Annotated[
            Barred, Option("The words; any in double bars are for referees alone", most=limits.TEXT)
        ],
        voice: Annotated[
            str, Option("Who speaks; a referee may be anyone", _voices, name="as")
        ] = "",
        to: Annotated[Person | None, Option("The one player who may read it")] = None,
    ) -> Card:
        speaker = _speaker(ctx, voice)
        if to:
            return _whisper(ctx, speaker, text, to)
        said = secret_notes.open_part(ctx, text)
        if not said:
            return secret_notes.for_referees()
        ctx.log(
            tr("{speaker} says: {words}", speaker=speaker, words=said) if speaker else said,
            kind="change",
        )
        if ctx.referee and speaker and not _is_a_character(ctx, speaker):
            lore.meet(ctx, public(speaker), said)
        return Card(
            tr("{speaker} says", speaker=speaker) if speaker else "",
            [said],
            picture=portraits.of_speaker(ctx, speaker),
        )


@action("whisper")
def unseal(ctx: Context, id: int) -> Card:
    if not (whisper := ctx.get(Whisper, id)):
        raise Refusal(tr("That whisper has faded or was taken back; ask whoever sent it."))
    if ctx.user not in (whisper.to, whisper.owner):
        raise Refusal(
            tr(
                "That is sealed for {player}; ask them what it says.",
                player=ctx.name_of(whisper.to),
            )
        )
    return Card(_heading(whisper.speaker), [whisper.text], private=True, fresh=True)


def _speaker(ctx: Context, typed: str) -> str:
    """A referee's speaker is never completed from a prefix, which might give away an NPC's name."""
    if ctx.referee:
        return next((name for name in _voices(ctx) if fold(name) == fold(typed)), typed)
    return actors.require_control(ctx, actors.seen(ctx, typed)).name


def _is_a_character(ctx: Context, name: str) -> bool:
    """Those are their players' to name and to erase, so the lore leaves them out."""
    return any(fold(each.name) == fold(name) for each in ctx.all(Character))


def _whisper(ctx: Context, speaker: str, typed: Barred, to: Person) -> Card:
    if BARS in typed:
        raise Refusal(tr("Only one player reads a whisper, and all of it; leave out the || marks."))
    text = public(typed)
    if to.id == ctx.user:
        raise Refusal(tr("That whisper is to yourself; name another player in “to”."))
    ctx.remember(to)
    ctx.make_room(ctx.owned(Whisper, ctx.user), limits.WHISPERS)
    whisper = Whisper(id=new_id(), owner=ctx.user, to=to.id, speaker=speaker, text=text)
    ctx.log(tr("{name} whispers to {player}", name=ctx.caller.name, player=ctx.name_of(to.id)))
    # The speaker is sealed in with the words, as who spoke may be the secret.
    line = tr(
        "From {name}, for {player} alone.",
        name=ctx.caller.name,
        player=roster.mentions(ctx, to.id),
    )
    button = Button(tr("Open"), unseal.to(ctx.add(whisper).id), "main")
    post_apart(ctx, Card(tr("A whisper"), [line], [[button]], pings=[to.id]))
    return Card(
        _heading(speaker), [text, small(tr("Sealed for {name}.", name=to.name))], private=True
    )


def _heading(speaker: str) -> str:
    return tr("{speaker} whispers", speaker=speaker) if speaker else tr("A whisper")
