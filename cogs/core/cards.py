"""Cards and forms as plain values. Discord and the terminal each draw them in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, cast

from typing_extensions import TypeVar

from cogs.core.icons import Icon
from cogs.core.markup import icon, small
from data.store.blobs import Span
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Secret, raw

IN_A_MENU = 25
"""The choices that one of Discord's menus holds. On a card, a longer `Menu` becomes several."""
Tone: TypeAlias = Literal[
    "plain", "good", "bad", "wary", "call", "fight", "loot", "place", "sheet", "story", "referee"
]
"""The kind of card, which gives it its colour. "referee" is for `referee_card` alone."""
Words = TypeVar("Words", bound=Secret, default=str, covariant=True)
"""What a control says. One that says a `Secret` fits only a referee's card or form."""


class Button(NamedTuple, Generic[Words]):
    label: Words
    action: str  # from `Action.to`
    style: Literal["plain", "main", "danger"] = "plain"
    """A card has one main button at most: where several claim to be, none is."""
    icon: Icon | None = None


class Choice(NamedTuple, Generic[Words]):
    label: Words
    value: str
    note: Words | str = ""
    icon: Icon | None = None


class Menu(NamedTuple, Generic[Words]):
    """What is picked arrives as `ctx.picked`. A long menu is split, and an empty one left out."""

    prompt: str
    action: str
    choices: Sequence[Choice[Words]]
    most: int = 1


class File(NamedTuple):
    name: str
    content: bytes


class Picture(NamedTuple):
    """It is drawn as its card is sent, after the commit, so a handler pays nothing for it."""

    name: str  # of the file, in ASCII, ending in .png, .jpg or .webp
    alt: str  # what it shows, for those who cannot see it
    subject: Any  # a frozen value that is all there is to draw. Live cards compare its repr
    paint: Callable[[Any], bytes]  # the subject as a PNG. It runs in a thread
    sketch: Callable[[Any, int], Sequence[str]]  # the subject in lines of at most so many columns
    slow: bool = False  # over some 50 ms: it gets a process, so `paint` must be a module's own
    thumbnail: bool = False  # small and beside the first section, not under the lines
    stored: Span | None = None  # bytes to read first. `paint` then gets the subject and these
    legend: str = ""  # explains its marks, in small print under the card's lines
    png: bytes = b""  # filled in on the way out


Row: TypeAlias = Menu[Words] | Sequence[Button[Words]]


@dataclass(frozen=True)
class Card:
    """The result goes in the title, then the details, then what can be done next.

    After a click, a card takes the place of the one clicked, unless it is `fresh` or only one of
    the two is private.
    """

    title: str  # it keeps its icon, and no other style
    lines: Sequence[str] = ()  # see `markup.sections`
    rows: Sequence[Row] = ()  # long rows of buttons wrap, and empty ones are left out
    tone: Tone = "plain"
    private: bool = False
    fresh: bool = False
    files: Sequence[File] = ()
    pings: Sequence[int] = ()
    wakes: bool = False  # a deadline's card, which otherwise mentions its `pings` in silence
    view: str = ""
    """An action that draws this card again and changes nothing. With one, long cards are paged."""
    live: bool = False
    """Keep it up to date, by running `view` whenever the campaign changes."""
    picture: Picture | None = None
    above: str = ""  # small print over the title: who, or where

    def __post_init__(self) -> None:
        assert not self.secret or (self.private and not self.live)

    @property
    def secret(self) -> bool:
        """Whether it goes to a referee or to nobody."""
        return self.tone == "referee"

    @property
    def heading(self) -> str:
        """All of its head in one line, for the journal and notifications."""
        return " · ".join(filter(None, (self.above, self.title)))

    @property
    def overlines(self) -> list[str]:
        """The lines that are drawn over its title."""
        label = [icon("referee", tr("Only the referee sees this"))] if self.secret else []
        return [small(line) for line in (*label, self.above) if line]


def referee_card(
    title: Secret,
    lines: Sequence[Secret] = (),
    rows: Sequence[Row[Secret]] = (),
    *,
    above: Secret = "",
    fresh: bool = False,
    files: Sequence[File] = (),
    view: str = "",
    picture: Picture | None = None,
) -> Card:
    """The only card that takes secrets. The dispatcher refuses it to all but referees."""
    return Card(
        raw(title),
        [raw(line) for line in lines],
        cast(Sequence[Row], rows),
        "referee",
        private=True,
        fresh=fresh,
        files=files,
        view=view,
        picture=picture,
        above=raw(above),
    )


class Field(NamedTuple, Generic[Words]):
    """What is typed or picked arrives as `ctx.typed[name]`."""

    name: str
    label: str
    value: Words | str = ""
    hint: str = ""
    required: bool = False
    limit: int = limits.NAME
    paragraph: bool = False
    choices: Sequence[Choice[Words]] = ()  # makes it a menu


class Form(NamedTuple):
    title: str
    action: str
    fields: Sequence[Field]  # five at most
    secret: bool = False


def referee_form(title: Secret, action: str, fields: Sequence[Field[Secret]]) -> Form:
    """The only form that takes secrets. The dispatcher refuses it to all but referees."""
    return Form(raw(title), action, cast(Sequence[Field], fields), secret=True)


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


def unheard() -> Card:
    said = tr("Discord would not let me post that, so nobody has seen it; tell them yourself.")
    return Card("", [said], tone="wary", private=True)
