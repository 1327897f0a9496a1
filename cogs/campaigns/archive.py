"""A campaign's way out to its files, and back."""

from contextlib import aclosing

from cogs.campaigns.channels import play_here, referees_line, require_organiser, require_room
from cogs.core import downloads
from cogs.core.cards import Button, Card
from cogs.core.context import Context, Upload, require_size
from cogs.core.jobs import Job, start_job
from cogs.core.markup import small
from cogs.core.referees import founded_by
from cogs.party import reports
from data.formats.campaigns import check_part
from data.formats.json_file import file_name
from data.records.campaign import Campaign
from data.records.characters import Character
from data.records.lore import Lore
from data.repositories import exports
from data.repositories.exports import Exported
from data.store import campaigns, imports, long_changes
from data.store.imports import Unseen
from data.store.ledger import Ledger
from rules import limits
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.text import listed


def export(ctx: Context) -> Card:
    start_job(_export, ctx.campaign.id)


async def _export(job: Job, id: int) -> None:
    campaign, parts, _ = await gathered(job, id)
    async with aclosing(parts):
        title = tr("The campaign {name}", name=campaign.name)
        await downloads.reply_with(job, parts, name_of_file(campaign), title, way_back(len(parts)))


async def gathered(job: Job, id: int) -> Exported:
    """`id` is the campaign that the caller was found to referee, before the job's wait."""

    def gather(ledger: Ledger) -> Exported:
        if ledger.campaign.id != id:
            raise Refusal(tr("This channel has just changed its campaign; see \v/campaign show."))
        return exports.campaign(ledger, job.caller.file_limit, job.tell)

    return await job.long_read(gather)


def name_of_file(campaign: Campaign) -> str:
    return file_name(campaign.name, "campaign.json")


def way_back(files: int) -> str:
    if files == 1:
        return tr("\v/campaign import reads this file. It holds the referees' secrets.")
    return tr(
        "Keep all {files} files: \v/campaign import reads them one by one, in any order. They hold "
        "the referees' secrets.",
        files=files,
    )


def take_in(ctx: Context, file: Upload) -> Card:
    """An import never writes over play: it fills an untouched campaign, or becomes a new one."""
    require_organiser(ctx)
    require_size(file, limits.CAMPAIGN_FILE)
    if not campaigns.is_untouched(ctx.ledger):
        require_room(ctx)
    start_job(_take_in, file)


async def _take_in(job: Job, file: Upload) -> None:
    store, home = job.store, job.caller.place.home
    job.tell(tr("Checking the file."))
    part = await job.read_file(check_part, file)
    unseen = await imports.receive(store, home, part, job.tell)
    if missing := unseen.arrival.missing:
        card = _so_far(part.campaign, part.number, missing, bool(unseen.arrival.last))
        await job.finish(lambda _: card)
        return
    try:
        await job.finish(lambda ctx: _adopt(ctx, part.campaign, unseen))
    except Exception:
        if not part.series:  # one of several stays, so that only its last file is needed again
            await long_changes.wipe(store, home, unseen.id)
        raise


def _so_far(campaign: Campaign, number: int, missing: list[int], all_known: bool) -> Card:
    wanted = listed([str(each) for each in missing[:20]])
    if all_known and len(missing) <= 20:
        use = trn(
            "Use \v/campaign import for file {numbers}.",
            "Use \v/campaign import for files {numbers}.",
            len(missing),
            numbers=wanted,
        )
    else:
        use = trn(
            "Use \v/campaign import for file {numbers}, and any after that.",
            "Use \v/campaign import for files {numbers}, and any after that.",
            len(missing),
            numbers=wanted,
        )
    hours = long_changes.IMPORT_HOURS
    lines = [
        use,
        small(tr("Nothing changes until all are in. I wait {hours} hours for them.", hours=hours)),
    ]
    return Card(
        tr("File {number} of {name} is in", number=number, name=campaign.name), lines, private=True
    )


def _adopt(ctx: Context, campaign: Campaign, unseen: Unseen) -> Card:
    require_organiser(ctx)
    campaign = founded_by(campaign, ctx.caller.place, ctx.caller.manager)
    here = ctx.campaign
    held = campaigns.counts(ctx.ledger.batch, ctx.caller.place.home, unseen.id)
    campaign, untouched = imports.install(ctx.ledger, campaign, unseen)
    ctx.ledger.campaign = campaign
    if not untouched:
        play_here(ctx, campaign)
    ctx.log(kind="final")
    entries = trn("{n} journal entry", "{n} journal entries", unseen.arrival.entries)
    characters = trn("{n} character", "{n} characters", held[Character.kind])
    lines = [f"{listed([characters, entries])}."]
    if campaign.referees:
        lines.append(referees_line(ctx))
    if not untouched:
        lines.append(
            small(tr("{name} is kept as it was; \v/campaign use brings it back.", name=here.name))
        )
    bring = Button(tr("Bring the lore here"), reports.from_elsewhere.to(), icon="referee")
    rows = [[bring]] * bool(held[Lore.kind])
    return Card(tr("This channel now plays {name}", name=campaign.name), lines, rows)
