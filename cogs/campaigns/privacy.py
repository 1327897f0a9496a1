"""/privacy: one's own data, on every server."""

from contextlib import aclosing

from discord.ext.commands import GroupCog

from cogs.core import downloads
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import command
from cogs.core.context import Context
from cogs.core.jobs import Job, start_job
from cogs.core.markup import small
from data.records.characters import Character
from data.repositories import exports
from data.store import long_changes, privacy
from rules import limits
from rules.language import later, tr, trn
from rules.refusal import Refusal

_TRACES = later(
    "Traces stay in the unused space of my database's file until I rewrite it: after my next "
    "minute without a command, and within a day while I run."
)
_BACKUPS = later(
    "My backups expire after {days} days, unless the host has chosen longer. I keep "
    "a fingerprint of your id, so that restoring one does not bring your data back."
)


class Privacy(GroupCog, name="privacy", description="Your own data"):
    @command("See what is kept about you")
    def show(self, ctx: Context) -> Card:
        lines = [
            _held(ctx),
            tr(
                "I keep your Discord id and display names, your characters and their portraits, "
                "your notes, whispers and answers, your place in books and solo games, "
                "the ids of the channels where you play, and a journal of your rolls and changes, "
                "with your saved rolls and a count of your dice. I never read messages."
            ),
            tr(
                "A server's data goes {days} days after I am removed from it.",
                days=limits.DAYS_KEPT,
            ),
            small(
                tr(
                    "\v/privacy export gives you a copy, and \v/privacy erase removes it. For "
                    "anything else, ask whoever hosts this bot."
                )
            ),
        ]
        return Card(tr("Your data"), lines, private=True)

    @command("Get everything that is kept about you as a file")
    def export(self, ctx: Context) -> Card:
        start_job(_export, _held(ctx))

    @command("Erase everything that is kept about you, after confirming")
    def erase(self, ctx: Context) -> Card:
        lines = [
            _held(ctx),
            tr(
                "All of it goes for good, on every server, and so does your own game in direct "
                "messages. \v/character export saves a sheet first."
            ),
            small(
                tr(
                    "What you gave or prepared for a campaign stays with it, as do others' own "
                    "notes. Messages already on Discord are out of my reach."
                )
            ),
            small(tr(_BACKUPS, days=limits.BACKUP_DAYS)),
        ]
        button = Button(tr("Erase my data"), erase.to(ctx.user), "danger")
        return Card(tr("Erase your data?"), lines, [[button]], "wary", private=True)


@action("erase")
def erase(ctx: Context, user: int) -> Card:
    if user != ctx.user:
        raise Refusal(tr("That button is someone else's; use \v/privacy erase for your own data."))
    start_job(_erase)


async def _export(job: Job, held: str) -> None:
    limit = job.caller.file_limit
    parts = await job.long_read(lambda ledger: exports.person(ledger, limit, job.tell))
    async with aclosing(parts):
        await downloads.reply_with(job, parts, "my-rushlight-data.json", tr("Your data"), held)


async def _erase(job: Job) -> None:
    try:
        await long_changes.erase(job.store, job.caller.place.user, job.tell)
    except Refusal:  # the store has logged why
        raise Refusal(
            tr("My database failed before all of your data was erased; use \v/privacy erase again.")
        ) from None
    lines = [small(tr(_TRACES))] if job.store.writer.scrubber.due else []
    await job.finish(lambda _: Card(tr("Your data is erased"), lines, private=True))


def _held(ctx: Context) -> str:
    campaigns, kinds, entries = ctx.long_read(privacy.holdings)
    return trn(
        "You have {characters} and {entries}, in {n} campaign.",
        "You have {characters} and {entries}, in {n} campaigns.",
        campaigns,
        characters=trn("{n} character", "{n} characters", kinds[Character.kind]),
        entries=trn("{n} journal entry", "{n} journal entries", entries),
    )
