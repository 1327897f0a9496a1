"""/say: narration, a character's words, and whispers."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs import actors, roster
from cogs.campaigns import secret_notes
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.discreet import unsigned
from cogs.core.markup import small
from cogs.core.table import Person, Table
from cogs.referee.preparation import NPCS
from data.records.base import new_id
from data.records.characters import Character
from data.records.things import Follower
from data.records.voices import Whisper
from rules import limits
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, public
from rules.text import fold


def _voices(table: Table) -> list[str]:
    own = [each.name for each in table.all(Character) if actors.plays(table, each)]
    others = [each.name for each in table.all(Follower)]
    return [*own, *others, *NPCS.names(table)] if table.referee else own


class Voices(Cog):
    @command("Speak as your character, narrate, or whisper to one player")
    def say(
        self,
        table: Table,
        text: Annotated[
            Barred, Option("The words; any in double bars are for referees alone", most=limits.TEXT)
        ],
        voice: Annotated[
            str, Option("Who speaks; a referee may be anyone", _voices, name="as")
        ] = "",
        to: Annotated[Person | None, Option("The one player who may read it")] = None,
    ) -> Card:
        speaker = _speaker(table, voice)
        if to:
            return _whisper(table, speaker, text, to)
        said = secret_notes.open_part(table, text)
        if not said:
            return secret_notes.FOR_REFEREES
        table.log(f"{speaker} says: {said}" if speaker else said, kind="change")
        return Card(f"{speaker} says" if speaker else "", [said])


@action("whisper")
def unseal(table: Table, id: int) -> Card:
    if not (whisper := table.get(Whisper, id)):
        raise Refusal("That whisper has faded or was taken back; ask whoever sent it.")
    if table.user not in (whisper.to, whisper.owner):
        raise Refusal(f"That is sealed for {table.name_of(whisper.to)}; ask them what it says.")
    return Card(_heading(whisper.speaker), [whisper.text], private=True, fresh=True)


def _speaker(table: Table, typed: str) -> str:
    """A referee's speaker is never completed from a prefix, which might give away an NPC's name."""
    if table.referee:
        return next((name for name in _voices(table) if fold(name) == fold(typed)), typed)
    return actors.require_control(table, actors.seen(table, typed)).name


def _whisper(table: Table, speaker: str, typed: Barred, to: Person) -> Card:
    if BARS in typed:
        raise Refusal("Only one player reads a whisper, and all of it; leave out the || marks.")
    text = public(typed)
    if to.id == table.user:
        raise Refusal("That whisper is to yourself; name another player in “to”.")
    table.remember(to)
    table.make_room(table.owned(Whisper, table.user), limits.WHISPERS)
    whisper = Whisper(id=new_id(), owner=table.user, to=to.id, speaker=speaker, text=text)
    table.log(f"{table.caller.name} whispers to {table.name_of(to.id)}")
    # The speaker is sealed in with the words, as who spoke may be the secret.
    line = f"From {table.caller.name}, for {roster.mentions(table, to.id)} alone."
    button = Button("Open", unseal.to(table.add(whisper).id), "main")
    unsigned(table, Card("A whisper", [line], [[button]], pings=[to.id]))
    return Card(_heading(speaker), [text, small(f"Sealed for {to.name}.")], private=True)


def _heading(speaker: str) -> str:
    return f"{speaker} whispers" if speaker else "A whisper"
