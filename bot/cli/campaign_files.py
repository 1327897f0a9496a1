"""The work of `rushlight campaign`."""

import argparse
from contextlib import ExitStack, aclosing
from functools import partial
from pathlib import Path

from cogs.campaigns import archive
from data.formats.campaigns import check_part
from data.records.base import new_id
from data.records.campaign import Campaign
from data.records.entry import Entry
from data.repositories import exports
from data.store import campaigns, imports, long_changes
from data.store.errors import refusing
from data.store.ledger import Ledger, Place
from data.store.store import Store
from rules import limits
from rules.refusal import Refusal
from rules.text import find, listed

_FILE = 10 * 2**20  # bytes, so that a referee can bring the files back through Discord


async def run(database: str, arguments: argparse.Namespace) -> list[str]:
    """Returns what to tell the host."""
    if abs(arguments.server) >= 2**63:
        raise Refusal("That is too long for a server's id; copy the id again.")
    place = Place(arguments.server, 0, 0)
    async with aclosing(await Store.open(database)) as store:
        if arguments.job == "import":
            return await _import(store, place, arguments.files)
        held = await store.read(place, _campaigns)
        if not held:
            raise Refusal(f"Nothing is stored for server {place.home}; check its id.")
        if arguments.job == "list":
            return [each.name for each in held]
        names = listed([each.name for each in held], "or")
        if len(held) > 1 and not arguments.name:
            raise Refusal(f"That server has several campaigns; name one: {names}.")
        missing = f"No campaign there has that name; name {names}."
        campaign = find(arguments.name or held[0].name, held, missing, lambda each: each.name)
        return await _export(store, place, campaign, arguments.out)


def _campaigns(ledger: Ledger) -> list[Campaign]:
    held = ledger.campaigns()
    return [] if held == [Campaign.first()] and campaigns.is_untouched(ledger) else held


async def _export(store: Store, place: Place, campaign: Campaign, folder: Path) -> list[str]:
    def gather(ledger: Ledger) -> exports.Exported:
        ledger.campaign = campaign
        return exports.campaign(ledger, _FILE, lambda _: None, for_host=True)

    parts, written = (await store.long_read(place, gather)).parts, []
    async with aclosing(parts):
        with refusing("Nothing was exported", "give --out an empty folder"), ExitStack() as undo:
            folder.mkdir(parents=True, exist_ok=True)
            for number in range(1, len(parts) + 1):
                name, content = parts.file(number, archive.name_of_file(campaign))
                with (folder / name).open("xb") as file:
                    undo.callback((folder / name).unlink)
                    file.write(content)
                written.append(f"Wrote {folder / name}")
            undo.pop_all()
    return written


async def _import(store: Store, place: Place, files: list[Path]) -> list[str]:
    unseen = None
    try:
        for number, file in enumerate(files, 1):
            with refusing(f"{file} cannot be read", "check its name"), file.open("rb") as opened:
                raw = opened.read(limits.CAMPAIGN_FILE + 1)
            if len(raw) > (most := limits.CAMPAIGN_FILE):
                raise Refusal(f"The limit is {most:,} bytes in a file; check {file}.")
            part = check_part(raw)
            if unseen and not 0 < part.series == unseen.arrival.series:
                raise Refusal(f"{file} is from another export; import one campaign at a time.")
            unseen = await imports.receive(store, place.home, part, lambda _: None)
            if number == len(files) and (missing := unseen.arrival.missing):
                raise Refusal(f"File {missing[0]} of that export is missing; name all its files.")
        assert unseen
        return [await store.write(place, partial(_adopt, part.campaign, unseen))]
    except Refusal:
        if unseen:
            await long_changes.wipe(store, place.home, unseen.id)
        raise


def _adopt(campaign: Campaign, unseen: imports.Unseen, ledger: Ledger) -> str:
    campaign, replaces = imports.install(ledger, campaign, unseen)
    ledger.campaign = campaign
    ledger.enter(Entry(new_id()), None)
    how = "" if replaces else " A referee plays it in a channel with /campaign use."
    return f"Imported {campaign.name}.{how}"
