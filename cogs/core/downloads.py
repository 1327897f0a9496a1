"""Files that may be larger than Discord takes."""

import gzip

from cogs.core.cards import File
from cogs.core.table import Table
from rules.refusal import Refusal


def attachment(table: Table, name: str, content: bytes) -> File:
    limit = table.caller.file_limit
    if len(content) > limit:
        name, content = f"{name}.gz", table.in_thread(gzip.compress, content)
    if len(content) > limit:
        raise Refusal(
            f"Even compressed, that is over Discord's limit of {limit // 2**20} MiB here; "
            "ask whoever hosts the bot for a backup."
        )
    return File(name, content)
