"""Cards drawn with Rich, with a number on each thing that can be pressed or picked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple

from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.status import Status
from rich.text import Text

from cogs.core.actions import split_page
from cogs.core.cards import Card, File, Menu, Picture, Row, Tone
from cogs.core.markup import QUOTE, RULE, plain, spans, words
from rules.language import tr

WIDEST = 76

_BORDERS: dict[Tone, str] = {
    "plain": "yellow",
    "good": "green",
    "bad": "red",
    "wary": "bright_black",
    "call": "blue",
    "fight": "bright_red",
    "loot": "bright_yellow",
    "place": "cyan",
    "sheet": "bright_blue",
    "story": "white",
    "referee": "magenta",
}
_STYLES = {
    "bold": "bold",
    "italic": "italic",
    "struck": "strike dim",
    "small": "dim",
    "mention": "blue",
}
_BUTTONS = {"plain": "", "main": "bold", "danger": "red"}
# For consoles that cannot show these.
_ASCII = str.maketrans(
    {"→": "->", "≥": ">=", "≤": "<=", "×": "x", "−": "-", "–": "-", "—": "-", "·": "-"}
    | {"“": '"', "”": '"', "’": "'", "…": "...", "•": "*"}
)


class Control(NamedTuple):
    label: str
    action: str
    value: str | None = None  # for a menu's choice
    most: int = 1


def controls(card: Card) -> list[Control]:
    """In the order that they are numbered."""
    found: list[Control] = []
    for row in card.rows:
        if isinstance(row, Menu):
            found += [Control(e.label, _menu_of(row), e.value, row.most) for e in row.choices]
        else:
            found += [Control(each.label, each.action) for each in row]
    return found


class Screen:
    def __init__(self, console: Console) -> None:
        self.console = console

    def say(self, line: str, style: str = "dim") -> None:
        self.console.print(self._text(line, style), soft_wrap=True)

    @contextmanager
    def status(self) -> Iterator[Callable[[str], None]]:
        """A line for a long job's progress, which leaves no trace, and is absent from a pipe."""
        line = Status("", console=self.console, spinner="line")

        def show(sentence: str) -> None:
            if self.console.is_interactive:
                line.update(self._text(sentence, "dim"))
                line.start()

        try:
            yield show
        finally:
            line.stop()

    def draw(self, card: Card, first: int = 1, note: str = "") -> bool:
        """Returns whether the card's files were all saved."""
        saves = [_save(file) for file in card.files]
        if card.picture and card.picture.png:  # an uploaded one, which characters cannot show
            saves.append(_save(File(card.picture.name, card.picture.png)))
        text: list[RenderableType] = [self._line(line) for line in card.overlines]
        text += [self._text(plain(card.title), "bold")] if card.title else []
        text += [drawn for line in card.lines for drawn in self._block(line)]
        picture = [*self._sketch(card.picture)] if card.picture else []
        last: list[RenderableType] = [self._text(said, "italic") for _, said in saves]
        if controls(card):
            last += ["", *self._rows(card, count(first))]
        panel = self._panel(card, note, *text, *[""] * bool(picture), *picture, *last)
        if picture and self._overflows(panel):  # it is the picture that may scroll away
            panel = self._panel(card, note, *picture, "", *text, *last)
        self.console.print(panel)
        return all(saved for saved, _ in saves)

    def _panel(self, card: Card, note: str, *parts: RenderableType) -> Panel:
        return Panel(
            Group(*parts),
            border_style=_BORDERS[card.tone],
            width=min(self.console.width, WIDEST),
            subtitle=self._text(note, "dim") if note else None,
            subtitle_align="right",
        )

    def _overflows(self, panel: Panel) -> bool:
        console = self.console
        return console.is_interactive and len(console.render_lines(panel)) >= console.height

    def _text(self, text: str, style: str = "") -> Text:
        return Text(text.translate(_ASCII) if self.console.options.ascii_only else text, style)

    @property
    def _inside(self) -> int:
        return min(self.console.width, WIDEST) - 4  # the panel's border and padding

    def _block(self, text: str) -> Iterator[RenderableType]:
        for line in text.split("\n") if QUOTE in text else [text]:
            if line == RULE:
                yield Rule(style="dim")
            elif line.startswith(QUOTE):
                for part in self._line(line).wrap(self.console, self._inside - 2):
                    yield Text.assemble(("> ", "dim"), part)
            else:
                yield self._line(line)

    def _sketch(self, picture: Picture) -> Iterator[Text]:
        for line in picture.sketch(picture.subject, self._inside):
            drawn = self._text(line)
            drawn.truncate(self._inside)  # a wrapped line would break the drawing
            yield drawn
        yield self._text(picture.alt, "dim")

    def _line(self, line: str) -> Text:
        parts = (self._text(words(*span), _STYLES.get(span[0], "")) for span in spans(line))
        return Text.assemble(*parts)

    def _rows(self, card: Card, numbers: Iterator[int]) -> Iterator[RenderableType]:
        def numbered(label: str, style: str = "", note: str = "") -> Text:
            said = (
                self._text(label + (" " if note else ""), style),
                self._text(note and f"({note})", "dim"),
            )
            return Text.assemble((f"[{next(numbers)}] ", "cyan"), *said)

        for _, group in groupby(card.rows, _menu_of):
            entries: list[Text] = []
            for row in group:
                if not isinstance(row, Menu):
                    entries += [numbered(each.label, _BUTTONS[each.style]) for each in row]
                    continue
                if not entries:
                    several = tr("{prompt} (several numbers may share a line)", prompt=row.prompt)
                    yield self._text(several if row.most > 1 else row.prompt, "italic")
                entries += [numbered(each.label, note=each.note) for each in row.choices]
            yield Columns(entries, padding=(0, 2))


def _menu_of(row: Row) -> str:
    """Discord needs a long menu split, but here its parts are one list again."""
    return split_page(row.action)[0] if isinstance(row, Menu) else ""


def _save(file: File) -> tuple[bool, str]:
    """Write an attachment to the current folder, over nothing that is there."""
    stem, dot, suffixes = file.name.partition(".")
    for copy in count(1):
        path = Path(file.name if copy == 1 else f"{stem}-{copy}{dot}{suffixes}")
        try:
            if not path.exists():
                path.write_bytes(file.content)
            if path.read_bytes() == file.content:
                break
        except OSError as error:
            cause = error.strerror
            return False, tr(
                "{path} could not be saved here ({cause}); try from another folder.",
                path=path,
                cause=cause,
            )
    return True, tr("Saved as {path}", path=path)
