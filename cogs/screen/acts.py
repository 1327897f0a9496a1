"""What the screen can do. Each act is a command with some of its options, or a card that exists."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from cogs import games
from cogs.core.cards import Reply
from cogs.core.commands import AppCommand, Option, commands_of, described
from cogs.core.context import Context
from cogs.core.icons import Icon
from cogs.find.commands import Find
from rules.language import tr


class Ask(NamedTuple):
    """A command's option, as a field of a form."""

    option: str
    label: str
    hint: str = ""  # where the option's description does not suit a form
    value: str = ""
    required: bool = False  # even if the command can do without it
    listed: bool = False  # its suggestions are all that it takes, so they make a menu


class Act(NamedTuple):
    name: str  # in the ids of posted buttons, so it never changes
    label: str
    does: str | Callable[[Context], Reply]  # a command's name, or a handler
    icon: Icon | None = None
    asks: Sequence[Ask] = ()
    picks: bool = False  # its one question is a menu on the screen, with no form
    for_party: bool = False  # unless a character is named

    def option(self, ask: Ask) -> Option:
        assert isinstance(self.does, str)
        return described(_commands()[self.does]).options[ask.option]

    def run(self, ctx: Context, given: Mapping[str, object]) -> Reply:
        ctx.picked, ctx.typed = (), {}  # they were for the screen
        if not isinstance(self.does, str):
            return self.does(ctx)
        if self.for_party:
            given = {**given, "party": not given.get("character")}
        command = _commands()[self.does]
        return described(command).run(command.binding, ctx, given)


@cache
def _commands() -> dict[str, AppCommand]:
    return commands_of([*games.COGS, Find])


def of_commands() -> dict[str, Act]:
    """By name, in the order of their buttons."""
    every = [*_danger(), *_time(), *_rewards(), *_world(), *_table()]
    return {each.name: each for each in every}


def _danger() -> list[Act]:
    foes = Ask("foes", tr("Foes"))
    call = [
        Ask("stakes", tr("Stakes")),
        Ask("harm", tr("Harm")),
        Ask("character", tr("Who rolls"), tr("Everyone, unless you name some: Maud, Wick")),
    ]
    harm = [
        Ask("character", tr("Who"), tr("They take it with no save"), required=True, listed=True),
        Ask("kind", tr("Harm"), value="injury"),
    ]
    more = [foes, Ask("allies", tr("Allies"), value="no")]
    return [
        Act("call", tr("Call a save"), "call", "roll", call),
        Act("harm", tr("Harm"), "harm", "injury", harm),
        Act("fight", tr("Start a fight"), "encounter start", "fight", [foes]),
        Act("foes", tr("More foes"), "encounter add", None, more),
        Act("fight-show", tr("Show the fight"), "encounter show"),
        Act("fight-end", tr("End the fight"), "encounter end"),
    ]


def _time() -> list[Act]:
    travel = [
        Ask("terrain", tr("Terrain"), listed=True),
        Ask("pace", tr("Pace"), value="normal"),
        Ask("to", tr("Goal")),
        Ask("distance", tr("Distance to the goal")),
        Ask("hours", tr("Hours")),
    ]
    rest = [
        Ask("length", tr("Length"), value="night"),
        Ask("safe", tr("Somewhere safe"), tr("Then there is no check, and no rations"), "no"),
        Ask("care", tr("With proper care"), tr("Then a week's rest heals a trait"), "yes"),
    ]
    span = [Ask("days", tr("Days")), Ask("hours", tr("Hours"))]
    passing = [*span, Ask("minutes", tr("Minutes"))]
    remind = [Ask("text", tr("Reminder")), *span, Ask("turns", tr("Turns"))]
    return [
        Act("explore", tr("Explore"), "explore"),
        Act("travel", tr("Travel"), "travel", None, travel),
        Act("rest", tr("Rest"), "rest", "exhaustion", rest, for_party=True),
        Act("pass", tr("Pass time"), "time pass", "time", passing),
        Act("clocks", tr("Clocks"), "clock"),
        Act("remind", tr("Remind me"), "time remind", None, remind),
    ]


def _rewards() -> list[Act]:
    xp = [
        Ask("amount", tr("Xp"), value="1"),
        Ask("character", tr("Who"), tr("The whole party, unless you pick one"), listed=True),
    ]
    hire = [
        Ask("name", tr("Name")),
        Ask("wage", tr("Wage")),
        Ask("traits", tr("Traits")),
        Ask("eats", tr("Eats"), tr("No, for one who grazes or finds their own food"), "yes"),
    ]
    return [
        Act("loot", tr("Loot"), "loot", "coins", [Ask("what", tr("What they find"))]),
        Act("xp", tr("Give xp"), "xp", "xp", xp, for_party=True),
        Act("hire", tr("Hire"), "party hire", None, hire),
    ]


def _world() -> list[Act]:
    def pick(name: str, label: str, command: str, prompt: str) -> Act:
        return Act(name, label, command, None, [Ask("name", prompt, listed=True)], picks=True)

    dig = [Ask("name", tr("Name")), Ask("rooms", tr("Rooms"))]
    entry = [
        Ask("name", tr("Name")),
        Ask("kind", tr("What it is")),
        Ask("text", tr("What the party knows")),
        Ask("secret", tr("What only you know"), tr("With this alone, the whole entry is secret")),
    ]
    return [
        Act("lore", tr("Who is who"), "lore show"),
        Act("lore-add", tr("Add to the lore"), "lore add", None, entry),
        pick("table", tr("Roll a table"), "table roll", tr("Which table?")),
        pick("npc", tr("An NPC"), "npc show", tr("Who?")),
        pick("place", tr("Location"), "location go", tr("Where is the party?")),
        Act("dungeons", tr("Dungeons"), "dungeon list"),
        Act("dig", tr("New dungeon"), "dungeon new", None, dig),
        Act("leave", tr("Leave the dungeon"), "dungeon leave"),
    ]


def _table() -> list[Act]:
    say = [
        Ask("text", tr("Words")),
        Ask("as", tr("Speaker"), tr("Anyone's name. With none, you narrate")),
        Ask("to", tr("Whisper to")),
    ]
    ask = [
        Ask("question", tr("Question")),
        Ask("choices", tr("Choices")),
        Ask("character", tr("Who"), tr("Everyone, unless you name some: Maud, Wick")),
        Ask("due", tr("Deadline")),
    ]
    note = [
        Ask("text", tr("Note")),
        Ask("secret", tr("Secret"), tr("Then you are reminded as each session starts"), "no"),
    ]
    return [
        Act("find", tr("Find"), "find", None, [Ask("words", tr("Words"))]),
        Act("say", tr("Say"), "say", None, say),
        Act("ask", tr("Ask the party"), "ask", None, ask),
        Act("note", tr("Note"), "note", None, note),
        Act("waiting", tr("What is owed"), "waiting", "waiting"),
        Act("print", tr("Print the sheets"), "party print"),
        Act("undo", tr("Undo"), "undo"),
        Act("start", tr("Start the session"), "session start"),
        Act("end", tr("End the session"), "session end"),
    ]
