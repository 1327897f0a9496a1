"""An entry in the journal: what one command or click did."""

from collections.abc import Sequence
from typing import Any, Literal, Self, TypeAlias

import msgspec

from data.records.base import Id

EntryKind: TypeAlias = Literal["change", "roll", "final"]
"""Its author may undo a change, only a referee a roll, and nobody what is final."""


class Change(msgspec.Struct, frozen=True, array_like=True):
    kind: str
    id: int
    before: str | None  # the record's JSON, if it existed
    after: str  # a digest of its JSON, or nothing if it was deleted


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    id: Id
    author: Id | None = None
    kind: EntryKind = "final"
    text: str = ""
    secret: str = ""  # for referees
    highlight: str = ""  # for the recap
    private: bool = False  # the text is for its author alone
    undoable: bool = False
    undone: bool = False
    about: tuple[Id, ...] = ()  # others whom it names or changes, for when they erase their data
    changes: tuple[Change, ...] = ()

    def row(self, home: int, campaign: int, interaction: int | None) -> dict[str, Any]:
        return msgspec.structs.asdict(self) | {
            "home": home,
            "campaign": campaign,
            "interaction": interaction,
            "about": "".join(f" {user} " for user in self.about),
            "changes": msgspec.json.encode(self.changes).decode(),
        }

    @classmethod
    def read(cls, row: Sequence[Any]) -> Self:
        """From a row with this class's fields, in order."""
        about, changes = row[-2:]
        values: list[Any] = [*row[:-2], tuple(map(int, about.split()))]
        values.append(msgspec.json.decode(changes, type=tuple[Change, ...]))
        return cls(*values)
