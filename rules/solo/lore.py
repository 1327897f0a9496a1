"""The shapes of the content that a game is drawn from. A game keeps a copy of what it draws."""

from typing import Annotated, Generic, Literal, TypeAlias, TypeVar

from msgspec import Meta, Struct

from rules.ozr.adventurer import Item
from rules.values import Blank, Line, Name, Text

T = TypeVar("T")

Ploy: TypeAlias = Literal[
    "flatter", "command", "gossip", "promise", "threaten", "food", "light", "coins", "wine"
]
Crossing: TypeAlias = Literal["edge", "crawl", "leap", "dash", "spring"]
Prize: TypeAlias = Literal[
    "", "treasure", "wonder", "luck", "cure", "secret", "trait", "gear", "ally"
]
Risk: TypeAlias = Literal[
    "injury", "exhaustion", "light", "noise", "coins", "luck", "alarm", "wonder", "hireling"
]
Power: TypeAlias = Literal[
    "rewind", "candle", "boots", "daylight", "needle", "bell", "spoon",
    "die", "warrant", "sword", "crown", "glove", "purse",
]  # fmt: skip
Twist: TypeAlias = Literal["rich", "trapped", "crowded", "strange"]
Tale: TypeAlias = Literal[
    "given", "stolen", "fought", "failed", "wonder", "trained", "joined", "heir",
    "killed", "trapped", "meddled", "shielded", "cheated",
]  # fmt: skip

DEPTHS = 5  # the dungeons of a quest, its villain's included


class Sign(Struct, Generic[T], frozen=True):
    """It fits two answers, so knowing it by heart leaves a guess. A second sign settles it."""

    fits: tuple[T, T]
    says: tuple[Line, ...]


class Touch(Struct, frozen=True, omit_defaults=True):
    """Something to do to a curious thing. Its prize is sure, and a save avoids its risk."""

    do: Name
    won: Text
    risk: Risk
    lost: Text = ""  # with none, there is no save and the risk is a price
    prize: Prize = ""
    gives: Blank = ""  # the trait, the gear or the ally
    fits: Annotated[tuple[Name, ...], Meta(max_length=6)] = ()  # traits that give advantage


class Chamber(Touch, frozen=True, kw_only=True):
    name: Name
    aloud: Text


class Ordeal(Struct, frozen=True):
    """What bars a lair's door. No way past it is safe."""

    name: Name
    aloud: Text
    ways: Annotated[tuple[Touch, ...], Meta(min_length=2, max_length=4)]


class Wonder(Struct, frozen=True):
    name: Name
    power: Power
    looks: Line


class Folk(Struct, frozen=True):
    name: Name
    sign: Line  # how they are first seen
    parting: Line  # how they go, once won over
    joins: bool = False


class Master(Struct, frozen=True):
    name: Name
    court: Name  # who attends them
    lair: Name
    aloud: Text
    sign: Line
    parting: Line


class Theme(Struct, frozen=True):
    name: Name
    pitch: Line  # what the town says of it
    openings: tuple[Text, ...]
    entrance: Name
    chambers: tuple[Chamber, ...]
    folk: tuple[Folk, ...]
    masters: tuple[Master, ...]


class Quest(Struct, frozen=True):
    name: Name
    opening: Text
    tokens: Annotated[tuple[Name, ...], Meta(min_length=DEPTHS - 1, max_length=DEPTHS - 1)]
    # What the town says as each token comes home, and as each spare week goes.
    homecomings: Annotated[tuple[Text, ...], Meta(min_length=DEPTHS - 1, max_length=DEPTHS - 1)]
    omens: Annotated[tuple[Text, ...], Meta(min_length=2, max_length=2)]
    villain: Master  # whose parting is the ending, if they are won over
    beaten: Text
    lost: Text


class Lore(Struct, frozen=True):
    quests: tuple[Quest, ...]
    themes: tuple[Theme, ...]
    wants: tuple[Sign[Ploy], ...]
    traps: tuple[Sign[Crossing], ...]
    sprung: dict[Crossing, tuple[Line, ...]]  # what a trap does, by the way that avoids it
    passed: dict[Crossing, tuple[Line, ...]]
    pleased: dict[Ploy, tuple[Line, ...]]
    bluffed: tuple[Line, ...]
    hits: tuple[Line, ...]
    misses: tuple[Line, ...]
    ordeals: tuple[Ordeal, ...]
    wonders: tuple[Wonder, ...]
    tales: dict[Tale, tuple[Line, ...]]  # lines of a run's story, with blanks
    caches: tuple[Line, ...]
    hints: tuple[Line, ...]  # of a secret door
    names: tuple[Name, ...]
    valuables: tuple[Item, ...]


def headed(name: str) -> str:
    """Names are written as they stand within a sentence. This is for the start of one."""
    return name[:1].upper() + name[1:]
