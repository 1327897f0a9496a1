"""A dungeon lies in several records, so that a move reads one room's key and rewrites none.

`cleared` says which of a record's texts players may be shown. For a record that an earlier
release stored without it, `data/repositories/old_dungeons.py` fills it in.
"""

from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field

from data.records.base import NOBODY, Count, Id, Record, too_far_on
from rules import limits
from rules.dungeon.clearance import Cleared
from rules.dungeon.delve import Progress
from rules.dungeon.key import Aloud, Key, Story
from rules.dungeon.plan import Numbered, Plan, Title
from rules.language import later, tr
from rules.ozr.monsters import Foe
from rules.secrecy import Barred
from rules.text import fold
from rules.values import BarredText, Blank, Name


class KeptDungeon(Record, frozen=True, kw_only=True):
    kind = "dungeon"
    secret = True
    most = limits.DUNGEONS
    too_many = later("The limit is {limit} dungeons; delete one first.")

    owner: Id = NOBODY
    name: Title
    aloud: Aloud = ""
    story: Story = ""
    wandering: Blank = ""
    # What came in its key, and so goes out in its export.
    brought: Annotated[
        tuple[tuple[Literal["npc", "location", "table"], Name], ...],
        Meta(max_length=2 * limits.BROUGHT),
    ] = ()
    cleared: Cleared | None = None

    def rivalry(self, other: Self) -> str:
        same = fold(self.name) == fold(other.name)
        return tr("Another dungeon has that name now; rename it first.") if same else ""


class KeptPlan(Record, frozen=True, kw_only=True):
    """A dungeon's rooms and exits. It shares the dungeon's id."""

    kind = "dungeon-plan"
    secret = True
    most = limits.DUNGEONS
    too_many = later("The limit is {limit} dungeons; delete one first.")
    belongs_to = "dungeon", KeptDungeon

    owner: Id = NOBODY
    dungeon: Id
    plan: Plan
    cleared: Cleared | None = None  # its rooms' titles


class KeptKey(Record, frozen=True, kw_only=True):
    """Its id comes from its dungeon and room. An empty room has none."""

    kind = "dungeon-room"
    secret = True
    most = limits.KEYED_ROOMS
    too_many = later("The limit is {limit} stocked rooms in all dungeons; delete a dungeon first.")
    belongs_to = "dungeon", KeptDungeon

    owner: Id = NOBODY
    dungeon: Id
    room: Numbered
    key: Key
    survivors: BarredText = ""  # of its foes, after a fight that did not finish them
    wounded: Annotated[tuple[Foe, ...], Meta(max_length=limits.FOES)] = ()  # among those
    cleared: Cleared | None = None
    reworded: bool = False  # its opening has changed since the party was last there

    @property
    def foes(self) -> Barred:
        return self.survivors or self.key.foes


class Fight(Struct, frozen=True):
    """A room's foes in an encounter: they came in at `first`, up to `last`."""

    encounter: Id
    room: Numbered
    first: Annotated[int, Meta(ge=0, le=limits.FOES)]
    last: Annotated[int, Meta(ge=0, le=limits.FOES)]


class Delve(Record, frozen=True, kw_only=True):
    """What the party has done in a dungeon. It shares the dungeon's id.

    A group that has split off has one more, for where it stands and what it has seen. So store
    one only by `dungeons.put_delve`.
    """

    kind = "delve"
    secret = True
    most = limits.DUNGEONS * (1 + limits.GROUPS)
    too_many = later("The limit is {limit} dungeons; delete one first.")
    belongs_to = "dungeon", KeptDungeon

    owner: Id = NOBODY
    dungeon: Id
    progress: Progress = Progress()
    moves: Count = 0  # a room card's buttons act only at the count that they were drawn for
    free: bool = False  # a player's press moves the party
    outside: Blank = ""  # the clock's location before the party came in
    fights: Annotated[tuple[Fight, ...], Meta(max_length=limits.FOES)] = ()
    # Checksums of pages' names: the page last reached, and those whose treasure was shown.
    page: Blank = ""
    given: Annotated[tuple[Name, ...], Meta(max_length=limits.PAGE_TREASURES)] = ()
    group: Id = 0

    def fault(self) -> str:
        return too_far_on(moves=self.moves)

    def rivalry(self, other: Self) -> str:
        both = self.progress.here and other.progress.here and self.group == other.group
        return tr("The party is in another dungeon now; leave that first.") if both else ""


class Proposals(Record, frozen=True, kw_only=True):
    """Where each adventurer would go next. It is apart from the delve, so as to block no undo."""

    kind = "proposals"
    most = Delve.most
    too_many = later("The limit is {limit} dungeons; delete one first.")
    undoable = False
    exported = False
    belongs_to = "dungeon", KeptDungeon

    owner: Id = NOBODY
    dungeon: Id
    step: Blank = ""
    channel: Id = 0
    ways: Annotated[dict[Id, Blank], Meta(max_length=limits.PARTY)] = field(default_factory=dict)


class WaitingFile(Record, frozen=True, kw_only=True):
    """A dungeon's file, held until the referee says that it is a key, or what of its namesake."""

    kind = "dungeon-file"
    secret = True
    most = 1
    undoable = False
    exported = False

    owner: Id = NOBODY
    untitled: Blank = ""  # its name, should it have no title
    packed: Annotated[bytes, Meta(max_length=2 * limits.DUNGEON_FILE)] = b""  # by zlib
