"""Which language a command speaks: the campaign's on shared cards, the reader's on private ones.

Where the two differ, a command with something private to say runs a second time, with the same
dice and ids, for its words alone.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar, cast

from msgspec.structs import replace

from cogs.core.context import BOT, Context
from cogs.core.jobs import Job
from cogs.core.outcome import Outcome
from cogs.core.slow import Suspended
from data import languages
from data.records.base import same_ids
from data.records.campaign import FIRST_NAME, Campaign, Player
from data.store.campaigns import is_untouched
from data.store.ledger import Ledger
from rules.language import Language, speak, speaking
from rules.refusal import Refusal

T = TypeVar("T")


def run_for(reader: Language, ledger: Ledger, run: Callable[[Ledger], T]) -> T:
    if _would_begin(reader, ledger):
        return _begin(reader, ledger, run)
    shared = _of(ledger.campaign)
    if shared.code == reader.code or ledger.place.user == BOT:
        with speaking(shared):
            return run(ledger)
    ids: list[int] = []

    def again() -> T:
        with speaking(reader.at(shared)), same_ids(ids):
            return run(Ledger(ledger.batch, ledger.place))

    try:
        with speaking(shared), same_ids(ids):
            result = run(ledger)
    except Refusal:
        again()
        raise
    if isinstance(result, Outcome) and result.for_the_caller:
        with suppress(Refusal):  # the change stands, and is then told in the campaign's language
            return cast(T, result.with_private_parts_of(cast(Outcome, again())))
    return result


def for_suggestions(reader: Language, ledger: Ledger) -> Language:
    """They are in the reader's words, but name things as the campaign does."""
    if _would_begin(reader, ledger):
        return reader
    return reader.at(languages.language_for(ledger.campaign.language))


def follow_the_campaign(ctx: Context) -> None:
    """For a command that changes the language: the rest of it, and live cards, speak the new."""
    speak(_of(ctx.campaign))


def _of(campaign: Campaign) -> Language:
    language = languages.language_for(campaign.language)

    async def read(_: Job) -> None:
        await languages.read(language)

    if not languages.is_read(language):
        raise Suspended(read)
    return language


def _would_begin(reader: Language, ledger: Ledger) -> bool:
    """Whether nobody has acted in the campaign yet, which would so take the reader's language."""
    campaign = ledger.campaign
    if reader.code == campaign.language or ledger.known(Campaign, campaign.id):
        return False
    return not ledger.known(Player, ledger.place.user) and is_untouched(ledger)


def _begin(reader: Language, ledger: Ledger, run: Callable[[Ledger], T]) -> T:
    """The language gets a commit of its own, so that undoing the first act leaves it alone."""

    async def keep(job: Job) -> None:
        await job.store.write(ledger.place, partial(_keep, reader))

    with speaking(reader):
        result = run(ledger)
    if ledger.entered:
        raise Suspended(keep)
    return result


def _keep(reader: Language, ledger: Ledger) -> None:
    if _would_begin(reader, ledger):
        ledger.put(replace(ledger.campaign, name=reader.sentence(FIRST_NAME), language=reader.code))
