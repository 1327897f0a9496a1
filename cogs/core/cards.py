"""Cards and forms as plain values. Discord and the terminal each draw them in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from rules import limits
from rules.refusal import Refusal

Tone: TypeAlias = Literal["plain", "good", "bad", "wary"]


class Button(NamedTuple):
    label: str
    action: str  # from `Action.to`
    style: Literal["plain", "main", "danger"] = "plain"


class Choice(NamedTuple):
    label: str
    value: str
    note: str = ""


class Menu(NamedTuple):
    """What is picked arrives as `table.picked`. A long menu is split, and an empty one left out."""

    prompt: str
    action: str
    choices: Sequence[Choice]
    most: int = 1


class File(NamedTuple):
    name: str
    content: bytes


class Picture(NamedTuple):
    """It is drawn as its card is sent, after the commit, so a handler pays nothing for it."""

    name: str  # of the file, in ASCII, ending in .png
    alt: str  # what it shows, for those who cannot see it
    subject: Any  # a frozen value that is all there is to draw. Live cards compare its repr
    paint: Callable[[Any], bytes]  # the subject as a PNG. It runs in a thread
    sketch: Callable[[Any, int], Sequence[str]]  # the subject in lines of at most so many columns
    slow: bool = False  # over some 50 ms: it gets a process, so `paint` must be a module's own
    png: bytes = b""  # filled in on the way out


Row: TypeAlias = Menu | Sequence[Button]


@dataclass(frozen=True)
class Card:
    """The result goes in the title, then the details, then what can be done next.

    After a click, a card takes the place of the one clicked, unless it is `fresh` or only one of
    the two is private.
    """

    title: str
    lines: Sequence[str] = ()
    rows: Sequence[Row] = ()  # long rows of buttons wrap, and empty ones are left out
    tone: Tone = "plain"
    private: bool = False
    fresh: bool = False
    files: Sequence[File] = ()
    pings: Sequence[int] = ()
    view: str = ""
    """An action that draws this card again and changes nothing. With one, long cards are paged."""
    live: bool = False
    """Keep it up to date, by running `view` whenever the campaign changes."""
    picture: Picture | None = None  # under the lines


class Field(NamedTuple):
    """What is typed or picked arrives as `table.typed[name]`."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    required: bool = False
    limit: int = limits.NAME
    paragraph: bool = False
    choices: Sequence[Choice] = ()  # makes it a menu


class Form(NamedTuple):
    title: str
    action: str
    fields: Sequence[Field]  # five at most


Reply: TypeAlias = Card | Form


def choices(names: Sequence[str]) -> list[Choice]:
    """Choices whose values are their labels."""
    return [Choice(name, name) for name in names]


class Detour(Refusal):
    """A refusal with buttons that lead on."""

    def __init__(self, sentence: str, *buttons: Button) -> None:
        super().__init__(sentence)
        self.buttons = buttons


def refusal(sentence: str, *buttons: Button) -> Card:
    return Card("", [sentence], [buttons], tone="wary", private=True, fresh=True)


UNHEARD = Card(
    "",
    ["Discord would not let me post that, so nobody has seen it; tell them yourself."],
    tone="wary",
    private=True,
)
