"""What a command comes to: cards that are ready to send."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cogs.core import live
from cogs.core.cards import Button, Card, Form, refusal
from cogs.core.fit import fit

NOTHING = Card("")


class Post(NamedTuple):
    card: Card
    follow: int = 0  # for a live card, what to tell `Dispatcher.card_sent` once it is sent


@dataclass
class Outcome:
    reply: Post | Form
    in_place: bool = False
    posts: list[Post] = field(default_factory=list)
    announcements: list[Card] = field(default_factory=list)
    edits: list[live.Edit] = field(default_factory=list)
    order: int = 0  # a later outcome draws a later state
    unheard: Card = NOTHING  # the reply instead, if an announcement fails

    @classmethod
    def refused(cls, sentence: str, *buttons: Button) -> "Outcome":
        return cls(Post(fit(refusal(sentence, *buttons))))

    @property
    def for_the_caller(self) -> bool:
        """Whether any of it is seen by the caller alone."""
        return bool(self.announcements) or any(map(_is_private, (self.reply, *self.posts)))

    def with_private_parts_of(self, other: "Outcome") -> "Outcome":
        pairs = zip(self.posts, other.posts, strict=True)
        posts = [theirs if _is_private(ours) else ours for ours, theirs in pairs]
        reply = other.reply if _is_private(self.reply) else self.reply
        return replace(self, reply=reply, posts=posts, unheard=other.unheard)


def _is_private(reply: Post | Form) -> bool:
    return isinstance(reply, Form) or reply.card.private
