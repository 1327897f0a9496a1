"""Files that may be larger than Discord takes."""

import asyncio
import gzip

from cogs.core.cards import Card, File
from cogs.core.context import Context
from cogs.core.fit import fit
from cogs.core.jobs import Job
from data.formats.parts import Parts
from rules.language import tr
from rules.refusal import Refusal


class Undelivered(Refusal):
    """A part of an export did not reach the caller."""


async def part(parts: Parts, number: int, name: str) -> File:
    return File(*await asyncio.to_thread(parts.file, number, name))


async def send(job: Job, parts: Parts, name: str, title: str, count: int) -> None:
    """Send this many of the parts, each in a message of its own."""
    for number in range(1, count + 1):
        job.tell(tr("Sending file {number} of {files}.", number=number, files=len(parts)))
        card = Card(
            _numbered(title, number, len(parts)),
            private=True,
            files=[await part(parts, number, name)],
        )
        if not await job.caller.send(fit(card)):
            raise Undelivered(
                tr(
                    "I could not send file {number} of {files}, so nothing has changed; "
                    "try again, or ask whoever hosts the bot for an export.",
                    number=number,
                    files=len(parts),
                )
            )


async def reply_with(job: Job, parts: Parts, name: str, title: str, *lines: str) -> None:
    """End a job with an export, whose last part goes on the reply itself."""
    await send(job, parts, name, title, len(parts) - 1)
    title = _numbered(title, len(parts), len(parts))
    card = Card(title, lines, private=True, files=[await part(parts, len(parts), name)])
    await job.finish(lambda _: card)


def _numbered(title: str, number: int, files: int) -> str:
    if files == 1:
        return title
    return tr("{title}, file {number} of {files}", title=title, number=number, files=files)


def attachment(ctx: Context, name: str, content: bytes) -> File:
    """For one file that is already at hand."""
    limit = ctx.caller.file_limit
    if len(content) > limit:
        name, content = f"{name}.gz", ctx.in_worker(gzip.compress, content)
    if len(content) > limit:
        raise Refusal(
            tr(
                "Even compressed, that is over Discord's limit of {limit} MiB here; "
                "ask whoever hosts the bot for a backup.",
                limit=limit // 2**20,
            )
        )
    return File(name, content)
