"""Deleting a campaign, once its referee has a copy that import accepts or chooses to go without."""

from collections import Counter
from contextlib import aclosing, suppress
from dataclasses import replace as changed

from msgspec.structs import replace

from cogs.campaigns import archive
from cogs.campaigns.channels import name_taken
from cogs.core import downloads
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Detour
from cogs.core.context import Context
from cogs.core.jobs import Job, start_job
from data.formats.campaigns import count_records, require_within_limit
from data.formats.parts import TooLarge
from data.records.base import KINDS, new_id
from data.records.campaign import FIRST_NAME, Campaign
from data.repositories.exports import Exported
from data.store import campaigns, journal, long_changes
from rules.language import tr
from rules.refusal import Refusal
from rules.text import shorten


def confirm_deletion(ctx: Context) -> Card:
    newest = journal.newest(ctx.ledger)  # 0 if all who played have erased their data
    if ctx.campaign.default and campaigns.is_untouched(ctx.ledger):
        raise Refusal(
            tr("This campaign is empty, so there is nothing to delete; just start playing.")
        )
    start_job(_ask, ctx.campaign.id, newest)


async def _gathered(job: Job, id: int, entry: int) -> Exported:
    try:
        return await archive.gathered(job, id)
    except TooLarge as reason:
        raise _without_a_copy(str(reason), id, entry) from None


async def _ask(job: Job, id: int, entry: int) -> None:
    campaign, parts, newest = await _gathered(job, id, entry)
    async with aclosing(parts):
        warning = tr("Its sheets, preparation and journal go for good, for everyone.")
        copy = tr("Before that, I send you its export, in {count} files.", count=len(parts))
        lines = [f"{warning} {copy}"]
        files = []
        if len(parts) == 1:
            lines = [f"{warning} {tr('Here is its export.')}", archive.way_back(1)]
            files = [await downloads.part(parts, 1, archive.name_of_file(campaign))]
    then = (delete if files else send_and_delete).to(campaign.id, newest)
    confirm = Button(tr("Delete {name}", name=shorten(campaign.name, 25)), then, "danger")
    title = tr("Delete the campaign {name}?", name=campaign.name)
    await job.finish(lambda _: Card(title, lines, [[confirm]], private=True, files=files))


@action("campaign-delete", referee=True)
def delete(ctx: Context, id: int, entry: int) -> Card:
    """`entry` is the newest that the question's own export holds."""
    _require_same(ctx, id, entry)
    start_job(_copy_and_delete, id, entry, True)


@action("campaign-delete-send", referee=True)
def send_and_delete(ctx: Context, id: int, entry: int) -> Card:
    _require_same(ctx, id, entry)
    start_job(_copy_and_delete, id, entry, False)


@action("campaign-delete-bare", referee=True)
def delete_without_copy(ctx: Context, id: int, entry: int) -> Card:
    _require_same(ctx, id, entry)
    start_job(_delete, id, entry, Card("", [tr("No copy was made.")], private=True))


async def _copy_and_delete(job: Job, id: int, entry: int, has_file: bool) -> None:
    exported = campaign, parts, newest = await _gathered(job, id, entry)
    name = archive.name_of_file(campaign)
    async with aclosing(parts):
        try:
            await _require_importable(job, exported)
            # If the question's file is still true, the press itself shows that it arrived.
            if len(parts) > 1 or newest != entry or not has_file:
                await downloads.send(job, parts, name, campaign.name, len(parts))
        except Refusal as reason:
            raise _without_a_copy(str(reason), id, entry) from None
        files = [await downloads.part(parts, 1, name)] if len(parts) == 1 else []
    card = Card("", [archive.way_back(len(parts))], private=True, files=files)
    await _delete(job, id, entry, card, newest)


async def _require_importable(job: Job, exported: Exported) -> None:
    counts: Counter[str] = Counter()
    try:
        for number in range(1, len(exported.parts) + 1):
            job.tell(
                tr("Checking file {number} of {count}.", number=number, count=len(exported.parts))
            )
            file = await downloads.part(exported.parts, number, "copy.json")
            counts.update(await job.in_worker(count_records, file.content))
        for kind, number in counts.items():
            require_within_limit(KINDS[kind], number)
    except Refusal as reason:
        raise Refusal(
            tr(
                "I deleted nothing, as \v/campaign import would refuse the copy. {reason}",
                reason=reason,
            )
        ) from None


async def _delete(job: Job, id: int, entry: int, card: Card, copied_to: int | None = None) -> None:
    def take_away(ctx: Context) -> Card:
        ctx.require_referee()
        _require_same(ctx, id, entry)
        if copied_to not in (None, journal.newest(ctx.ledger)):
            cause = tr(
                "Someone played just now, so I deleted nothing; try again when play has paused."
            )
            raise _without_a_copy(cause, id, entry)
        campaign, home = ctx.campaign, ctx.caller.place.home
        ctx.delete(campaign)
        if campaign.default:
            _begin_afresh(ctx)
        ctx.ledger.sweep(lambda batch: long_changes.note(batch, home, id, "wipe"), home)
        ctx.log_nobody()
        ctx.posts.append(
            Card(
                tr(
                    "{name} deleted the campaign {campaign}",
                    name=ctx.caller.name,
                    campaign=campaign.name,
                )
            )
        )
        return changed(card, title=tr("{name} is deleted", name=campaign.name))

    await job.finish(take_away)
    with suppress(Refusal):  # it is deleted all the same, and `catch_up` will clear the rows away
        await long_changes.wipe(job.store, job.caller.place.home, id, job.tell)


def _begin_afresh(ctx: Context) -> None:
    """With an id of its own, as the old campaign's rows take a while to go."""
    fresh = replace(Campaign.first(), id=new_id(), referees=ctx.campaign.referees)
    fresh = ctx.add(replace(fresh, name=tr(FIRST_NAME), language=ctx.campaign.language))
    if name_taken(ctx, fresh):
        ctx.put(replace(fresh, name=f"{fresh.name} {fresh.id % 1000}"))


def _require_same(ctx: Context, id: int, entry: int) -> None:
    """An older campaign may have had the same id, so an entry tells the two apart."""
    same = journal.entry(ctx.ledger, entry) if entry else not journal.newest(ctx.ledger)
    if id != ctx.campaign.id or not same:
        raise gone()


def _without_a_copy(cause: str, id: int, entry: int) -> Detour:
    again = Button(tr("Try again"), send_and_delete.to(id, entry), "main")
    return Detour(
        cause, again, Button(tr("Delete with no copy"), delete_without_copy.to(id, entry), "danger")
    )
