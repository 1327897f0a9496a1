"""Which of the things that hold some of the words are shown, and in what order."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple

from cogs.core.cards import Words
from cogs.core.context import Context
from cogs.find.sources import Thing
from data.formats.parts import sliced
from rules.finding import Fit, Search


class Result(NamedTuple, Generic[Words]):
    thing: Thing[Words]
    held: int  # how many of the words
    named: int  # how many of them are in its name
    fit: Fit  # the worst of those that it holds


def ranked(ctx: Context, search: Search, things: Iterable[Thing[Words]]) -> list[Result[Words]]:
    """The campaign's own are sifted apart, or a long page of rules would often hide them."""
    found = list(_results(ctx, search, things))
    own = _sifted([each for each in found if not each.thing.shipped])
    # In so much text as we ship, nearly any word is a slip for some other.
    found = [e for e in found if not e.thing.shipped or e.fit > Fit.SLIP or e.named]
    kept = own + [each for each in _sifted(found) if each.thing.shipped]
    return sorted(kept, key=lambda e: (e.fit == Fit.SLIP, -e.named, e.thing.shipped, -e.fit))


def _sifted(found: list[Result[Words]]) -> list[Result[Words]]:
    """Those with the most words. Once the very words are found, only a name may be a slip."""
    most = max((each.held for each in found), default=0)
    found = [each for each in found if each.held == most]
    if any(each.fit == Fit.WHOLE for each in found):
        return [each for each in found if each.fit > Fit.SLIP or each.named == most]
    return found


def _results(
    ctx: Context, search: Search, things: Iterable[Thing[Words]]
) -> Iterator[Result[Words]]:
    for some in sliced((each, len(each.text)) for each in things):
        ctx.ledger.allowance.spend(rereads=len(some))  # which lets other servers have their turn
        found = search.some(f"{each.name}\n{each.text}\n{each.also}" for each in some)
        hits = [(some[at], fits) for at, fits in sorted(found.items())]
        named = search.some(thing.name for thing, _ in hits)
        for at, (thing, fits) in enumerate(hits):
            yield Result(thing, len(fits), len(named.get(at, ())), min(fits))
