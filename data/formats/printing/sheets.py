"""What a printed sheet says, already worded."""

from typing import NamedTuple


class Entry(NamedTuple):
    text: str
    note: str = ""
    struck: bool = False


class Part(NamedTuple):
    heading: str
    entries: tuple[Entry, ...]
    blanks: int  # ruled lines after them


class Printed(NamedTuple):
    name: str
    about: tuple[str, ...]
    scores: tuple[tuple[str, str], ...]  # each a label and its value
    parts: tuple[Part, ...]

    def texts(self) -> list[str]:
        entries = (text for part in self.parts for e in part.entries for text in (e.text, e.note))
        return [self.name, *self.about, *entries]
