"""An entry in the journal: what one command or click did."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

import msgspec
from msgspec import Meta

from data.records.base import Id
from rules import limits
from rules.secrecy import BARS, Secret

EntryKind: TypeAlias = Literal["change", "roll", "final"]
"""Its author may undo a change, only a referee a roll, and nobody what is final."""
_Told: TypeAlias = Annotated[str, Meta(max_length=limits.ENTRY_TEXT)]

EVERYWHERE = 0
"""The place of an entry that all players read, such as one from before places were kept."""


Beat: TypeAlias = Literal["fought", "won", "died", "noted"]
"""What a short recap tells. It heads a highlight's line, before bars, which no open text holds."""


def beats(highlight: str) -> Iterator[tuple[Beat | None, str]]:
    for line in highlight.split("\n"):
        beat = next((each for each in get_args(Beat) if line.startswith(each + BARS)), None)
        yield beat, line.removeprefix(beat + BARS) if beat else line


class RecordChange(msgspec.Struct, frozen=True, array_like=True):
    kind: str
    id: int
    before: str | None  # the record's JSON if it existed, or a patch that leads back to it
    after: str  # a digest of its JSON, or nothing if it was deleted


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    id: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    author: Id | None = None
    kind: EntryKind = "final"
    text: _Told = ""
    secret: Annotated[Secret, Meta(max_length=limits.ENTRY_TEXT)] = ""  # for referees
    highlight: _Told = ""  # for the recap
    private: bool = False  # the text is for its author alone
    undoable: bool = False
    undone: bool = False
    # The channel or private thread where it was made. A public thread counts as its channel.
    place: Id = EVERYWHERE
    # Others whom it names or changes, for when they erase their data.
    about: Annotated[tuple[Id, ...], Meta(max_length=limits.RECORDS)] = ()
    changes: tuple[RecordChange, ...] = ()

    def row(self, home: int, campaign: int, interaction: int | None) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | {
            "home": home,
            "campaign": campaign,
            "interaction": interaction,
            "lapses": False,
            "about": "".join(f" {user} " for user in self.about),
            "changes": msgspec.json.encode(self.changes).decode(),
        }

    @classmethod
    def read(cls, row: Sequence[Any]) -> Self:
        """From a row with this class's fields, in order."""
        about, changes = row[-2:]
        values: list[Any] = [*row[:-2], tuple(map(int, about.split()))]
        values.append(msgspec.json.decode(changes, type=tuple[RecordChange, ...]))
        return cls(*values)
