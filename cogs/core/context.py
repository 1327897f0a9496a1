"""What a handler is given: who is asking, their campaign's records, the dice and the journal."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from cogs.core.cards import Card
from cogs.core.markup import plain
from cogs.core.referees import may_referee, not_a_referee
from cogs.core.slow import Request, SlowWork, Suspended
from cogs.core.slow import Upload as Upload
from data.languages import ENGLISH
from data.records.base import Record
from data.records.campaign import Campaign, Player
from data.records.entry import Beat, EntryKind
from data.store.ledger import Ledger, Place
from rules import limits
from rules.dice import Dice
from rules.language import Language, tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, Secret, public, revealed
from rules.text import clean

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

BOT = 0
"""The user who acts when a deadline passes, with a referee's rights."""


class Person(NamedTuple):
    id: int
    name: str


async def _undelivered(card: Card) -> bool:
    return False


class Caller(NamedTuple):
    place: Place
    name: str
    interaction: int
    channel: int  # where replies land: in a thread, the thread itself
    manager: bool  # has Manage Server, or is alone in their own space
    lacks: str = ""  # if the bot cannot post here by itself, a sentence with the cause and remedy
    blind: bool = False  # the bot cannot see this channel, so only a click edits a card in it
    message: int = 0  # the card that was clicked
    file_limit: int = 10 * 2**20  # on a file that we send
    progress: Callable[[str], None] = lambda _: None
    """Tells the caller how far a long job has got. Call it from the event loop, however often."""
    send: Callable[[Card], Awaitable[bool]] = _undelivered
    """Sends a fitted card with no picture privately, ahead of the reply. False if it was lost."""
    hushed: bool = False  # Discord shows every reply here to the caller alone
    private_thread: bool = False  # or a thread that is not known to be public


@dataclass
class Notes:
    """What a command has for the journal."""

    text: list[str] = field(default_factory=list)
    secret: list[Secret] = field(default_factory=list)
    highlight: list[str] = field(default_factory=list)
    kind: EntryKind | None = None
    private: bool = False
    anonymous: bool = False
    once: int = 0
    written: bool = False
    rolled: bool = False
    shown: list[tuple[int, int]] = field(default_factory=list)  # open dice: sides and face
    entry: int = 0  # its id, if a card must know it beforehand
    unrecorded: bool = False  # it needs no entry, whatever it changed


def require_size(upload: Upload, limit: int) -> None:
    if upload.size > limit:
        raise Refusal(
            tr(
                "That file is over the limit of {limit} KiB; send a smaller one.",
                limit=limit // 1024,
            )
        )


def no_bars(text: Barred, name: str) -> str:
    """What was typed where there is nowhere to keep a secret."""
    if BARS in text:
        raise Refusal(
            tr("“{name}” cannot keep a secret; leave out the part in || marks.", name=name)
        )
    return public(text)


class Context:
    def __init__(
        self,
        ledger: Ledger,
        caller: Caller,
        dice: Dice,
        results: Mapping[Request, Any],
        reader: Language = ENGLISH,
    ) -> None:
        self._dice = dice
        self._results = results
        self.ledger = ledger
        self.caller = caller
        ledger.channel = caller.channel
        self.reader = reader  # the caller's own language
        self.user = caller.place.user
        self.get, self.all, self.owned = ledger.get, ledger.all, ledger.owned
        self.add, self.put, self.delete = ledger.add, ledger.put, ledger.delete
        self.picked: Sequence[str] = ()
        self.typed: Mapping[str, Barred] = {}
        self.typed_a_secret = False  # in the command's options
        self.named: Sequence[Person] = ()  # in the command's options
        self.notes = Notes()
        self.posts: list[Card] = []
        """Further cards, sent after the reply."""
        self.announcements: list[Card] = []
        """Cards that the bot posts by itself, naming no caller. See `require_posting`."""
        self.unheard: Card | None = None
        """The reply instead, should Discord refuse an announcement."""

    @property
    def campaign(self) -> Campaign:
        return self.ledger.campaign

    def dice(self, sides: int) -> int:
        self.ledger.allowance.spend(throws=1)
        self.notes.rolled = True
        return self._dice(sides)

    def open_dice(self, sides: int) -> int:
        """Dice whose every face is shown. /journal dice counts them, if the entry is open."""
        face = self.dice(sides)
        self.notes.shown.append((sides, face))
        return face

    def make_room(self, records: Sequence[Record], limit: int) -> None:
        """Delete the oldest of these, so that one more fits within the limit."""
        self.delete(*records[: max(len(records) + 1 - limit, 0)])

    # Who is asking

    @property
    def person(self) -> Person:
        return Person(self.user, self.caller.name)

    @property
    def referee(self) -> bool:
        return self.user == BOT or self.referees(self.campaign)

    def referees(self, campaign: Campaign) -> bool:
        return may_referee(campaign, self.caller.place, self.caller.manager)

    def require_referee(self) -> None:
        if not self.referee:
            raise not_a_referee(self.campaign, self.caller.manager)

    def reveal(self, secret: Secret) -> str:
        """Make a secret public, because a referee has just said to. Its parts in bars stay out."""
        self.require_referee()
        return revealed(secret)

    def require_owner(self, owner: int) -> None:
        """For buttons that answer to one player, and to referees."""
        if owner != self.user and not self.referee:
            raise Refusal(
                tr(
                    "That is for {player} or a referee to answer; ask them.",
                    player=self.name_of(owner),
                )
            )

    def require_posting(self) -> None:
        if self.caller.lacks:
            raise Refusal(self.caller.lacks)

    def player(self, user: int) -> Player | None:
        self.ledger.read_owners(user)
        return self.ledger.known(Player, user)

    def remember(self, person: Person) -> Player:
        """Keep someone's name, to show it when they are not the one asking."""
        player = self.player(person.id)
        if not player:
            return self.add(Player(id=person.id, owner=person.id, name=person.name))
        return player if player.name == person.name else self.put(player.renamed(person.name))

    def read_players(self, users: Iterable[int]) -> None:
        """Fetch several players in one statement, before asking for each one's name."""
        self.ledger.read_owners(*users)

    def name_of(self, user: int) -> str:
        if user == self.user:
            return self.caller.name
        player = self.player(user)
        return player.name if player else tr("another player")

    # What was typed in a form

    def field(self, name: str, most: int = limits.NAME, *, required: bool = False) -> str:
        """One field's text, on one line. A paragraph's lines are in `typed`."""
        return no_bars(self.barred_field(name, most, required=required), name)

    def barred_field(self, name: str, most: int = limits.NAME, *, required: bool = False) -> Barred:
        """The same, for a field that may hold ||secrets||."""
        text = clean(self.typed.get(name, ""))
        limits.up_to(
            len(text), most, "The limit is {limit} characters for “{name}”; shorten it.", name=name
        )
        if required and not text:
            raise Refusal(tr("“{name}” is empty; fill it in and try again.", name=name))
        return text

    # The journal

    def log(
        self,
        *lines: str,
        kind: EntryKind | None = None,
        private: bool = False,
        recap: bool | Beat = False,
    ) -> None:
        """Word the journal entry, which otherwise repeats the reply. With no lines it is hidden.

        An entry is a "roll" if dice were thrown, else a "change". `recap` keeps the first line
        for the session's whole story, and a `Beat` for its short recap too.
        """
        notes = self.notes
        notes.text += filter(None, map(plain, lines))
        beat = recap + BARS if isinstance(recap, str) else ""
        notes.highlight += [beat + plain(line) for line in lines[:1] if recap]
        notes.kind = kind or notes.kind
        notes.private |= private
        notes.written = True

    def log_secret(self, *lines: Secret) -> None:
        """Add to the part of the entry that only referees read."""
        self.notes.secret += [plain(line) for line in lines if plain(line)]
        self.notes.written = True

    def log_nobody(self) -> None:
        """Store nothing about who asked or what they did."""
        self.log(kind="final")
        self.notes.anonymous = True

    def once(self, nonce: int) -> None:
        """For a button that changes no record: the journal refuses the same nonce twice."""
        self.notes.once = -abs(nonce)  # so that it is no interaction's id
        self.notes.written = True

    # Slow work. Each call stops the handler, which runs again from its start once the result is
    # at hand. So the function must depend on its arguments alone, and never on the context.

    def brief(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """Work that its input's limits keep to a tenth of a second or so. Never a user's file."""
        return self._result(SlowWork.brief, function, *arguments)

    def in_worker(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """Work that may be long or large, by a module's own function, in another process."""
        return self._result(SlowWork.in_worker, function, *arguments)

    def read_file(
        self, reader: Callable[[bytes, *Ts], T], upload: Upload, limit: int, *arguments: *Ts
    ) -> T:
        """Fetch a user's file, and hand its bytes to `reader` as `in_worker` would."""
        require_size(upload, limit)
        return self._result(SlowWork.read_file, reader, upload, *arguments)

    def long_read(self, function: Callable[[Ledger, *Ts], T], *arguments: *Ts) -> T:
        """A read of the database that may be past a command's allowance."""
        return self._result(SlowWork.long_read, function, *arguments)

    def step(self, function: Callable[[SlowWork, *Ts], Awaitable[T]], *arguments: *Ts) -> T:
        """Several slow calls, or commits that the handler need not be able to drop, as one."""
        result: Any = self._result(
            lambda work, call, *given: call(work, *given), function, *arguments
        )
        return cast(T, result)

    def _result(self, way: Callable[..., Any], function: Callable[..., T], *given: object) -> T:
        request = Request((way, function, *given))

        async def step(work: SlowWork) -> None:
            work.results[request] = await way(work, function, *given)

        if request not in self._results:
            raise Suspended(step)
        result: T = self._results[request]
        return result
