"""Build the package, install it as users would, and play it away from the checkout.

It needs a package index, so CI runs it and `scripts/test` does not.
"""

import asyncio
import io
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from cogs.catalogue import all_commands  # noqa: E402
from tests.documents import pdf  # noqa: E402
from tests.standin import BotProcess, File, Member, Message, StandIn  # noqa: E402

UV = [sys.executable, "-m", "uv", "--quiet", "--native-tls"]
PRIVATE = re.compile(r"(^|/)\.env$|\.(db|sqlite3?)([.-].*)?$")


def run(*command: str | Path, **options: object) -> str:
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options)
    return done.stdout


def build(work: Path) -> Path:
    """From a clone with a token and games lying about in it, as a developer's might have."""
    clone = work / "clone"
    run("git", "clone", "--quiet", ROOT, clone)
    for stray in ".env", "rushlight.db", "data/sheets.db", "data/sheets.db-wal":
        (clone / stray).write_text("private")
    run(sys.executable, "-m", "build", "--quiet", "--sdist", "--wheel", "--outdir", work, clone)
    (wheel,), (sdist,) = work.glob("*.whl"), work.glob("*.tar.gz")
    with zipfile.ZipFile(wheel) as packed, tarfile.open(sdist) as sources:
        leaked = [name for name in packed.namelist() + sources.getnames() if PRIVATE.search(name)]
        content = (each for each in (clone / "data/content").rglob("*") if each.is_file())
        missing = {each.relative_to(clone).as_posix() for each in content} - {*packed.namelist()}
    assert not leaked, f"private files were packed: {leaked}"
    assert not missing, f"shipped content was left out: {missing}"
    return wheel


def install(source: str, home: Path) -> Path:
    places = {"UV_TOOL_DIR": str(home / "tools"), "UV_TOOL_BIN_DIR": str(home / "bin")}
    pins = "--constraints", ROOT / "constraints.txt"
    run(*UV, "tool", "install", "--python", sys.executable, *pins, source, env=os.environ | places)
    return home / "tools/rushlight/bin"


async def arrival(member: Member, wanted: Callable[[Message], object]) -> Message:
    """The card that is wanted. Silence from the bot may only mean that it is still at work."""
    async with asyncio.timeout(member.discord.patience):
        while not (found := [*filter(wanted, member.seen)]):
            await member.discord.wait_for_quiet()
    return found[-1]


async def import_a_pdf(referee: Member) -> None:
    """A worker process reads it, and draws its page."""
    told = "The floor is wet, and a cold wind comes up from somewhere far below."
    lines = []
    for at, heading in enumerate(["1. Gatehouse", "2. Well"]):
        lines += (50, 700 - 40 * at, 14, heading), (50, 684 - 40 * at, 10, told)
    await referee.run("/dungeon import", file=File("keep.pdf", pdf(lines)))
    await referee.press(await arrival(referee, lambda each: "Import" in each.buttons), "Import")
    cover = await arrival(referee, lambda each: "Pictures" in each.buttons)
    assert "2 rooms" in cover.text, cover.text
    await referee.press(cover, "Pictures")
    drawn = await arrival(referee, lambda each: each.files and "Page 1" in each.text)
    (page,) = drawn.files.values()
    Image.open(io.BytesIO(page)).load()


async def try_out(programs: Path, folder: Path) -> None:
    (folder / "data").mkdir(parents=True)
    (folder / "data/__init__.py").write_text("raise SystemExit('the wrong data/ was imported')")
    settings = os.environ | {"DATABASE_URL": str(folder / "terminal.db"), "PYTHONUTF8": "1"}
    settings["LANGUAGE"] = "en"
    script = "/save luck:3\n/book play\n1\n/help\n/dungeon new\nEnter\n/solo\n/solo\n"
    shown = run(programs / "rushlight", "play", input=script, cwd=folder, env=settings)
    assert re.search("Success|Failure", shown), shown
    assert "] Hero" in shown, shown
    assert shown.count("@ the party") == 2, shown
    german = settings | {"LANGUAGE": "de", "DATABASE_URL": str(folder / "german.db")}
    shown = run(programs / "rushlight", "play", input="/save luck:3", cwd=folder, env=german)
    assert re.search("Erfolg|Fehlschlag", shown), shown
    async with StandIn() as discord:
        discord.deadline = 30  # a busy machine is no fault of the package's
        ann = discord.server().member("Ann", manager=True)
        async with BotProcess(discord, folder, python=programs / "python"):
            served = {each["name"] for each in discord.commands if each["type"] == 1}
            assert served == {name.split()[0] for name in all_commands()}
            await ann.run("/character new name:Maud random:true")
        async with BotProcess(discord, folder, python=programs / "python"):
            assert re.match("Maud\n(Success|Failure)", (await ann.run("/save")).text)
            card = await ann.run("/help")
            await ann.press(card, "Run the starter adventure")
            await ann.press(card, "Enter")
            room = await arrival(ann, lambda each: each.files and not each.private)
            (png,) = room.files.values()
            assert Image.open(io.BytesIO(png)).format == "PNG"
            await import_a_pdf(ann)
        assert not discord.breaches, discord.breaches


def main() -> None:
    with TemporaryDirectory() as name:
        work = Path(name)
        sources = {"wheel": str(build(work)), "git": f"git+{(work / 'clone').as_uri()}"}
        for kind, source in sources.items():
            asyncio.run(try_out(install(source, work / kind), work / kind / "games"))
            print(f"Installed from {kind}: the terminal, the bot, a book, a map and a PDF work.")


if __name__ == "__main__":
    main()
