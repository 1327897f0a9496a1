"""Plays scenes in SimCord, draws their cards with Chromium, and prints each one's height."""

import argparse
import asyncio
import os
import shutil
import sys
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright
from simcord.backend.cdn import CDN_BASE

from data import languages
from rules.language import speak
from scripts.gallery.scenes import every_scene
from tests.simulated import simulated

WIDTHS = {"phone": 390, "desktop": 960}
TALLEST = 4_000
README = ("save", "sheet"), ("fight",), ("room",)  # its picture's columns
GAP = 12


async def draw(browser, message, width, path):
    server = message.reader.server
    faces = {
        f"{CDN_BASE}/emojis/{id}.png": (
            f"{emoji.name}.png",
            files("data.content").joinpath("dice", f"{emoji.name}.png").read_bytes(),
        )
        for id, emoji in server.env.backend.application_emojis.items()
    }
    viewers = [message.reader.actor]
    async with server.env.preview(
        server.channel, viewers=viewers, assets=faces, presentation_time=datetime.now(UTC)
    ) as preview:
        # SimCord has no option for the browser, and would launch and close one of its own.
        preview._capture_manager._browser = browser
        try:
            return await preview.screenshot(
                path, target=message.id, viewport=(width, TALLEST), allow_incomplete=True
            )
        finally:
            preview._capture_manager._browser = None


async def play(scenes, widths, folder, chromium):
    root = os.name == "posix" and os.geteuid() == 0  # Chromium's sandbox refuses root
    async with async_playwright() as playwright, simulated() as new_server:
        browser = await playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=not root
        )
        for scene in scenes:
            async for name, message in scene(new_server()):
                for width in widths:
                    path = folder / f"{name}-{width}.png"
                    drawn = await draw(browser, message, WIDTHS[width], path)
                    print(f"{drawn.output_height:>5} px  {path}", flush=True)


def for_the_readme(folder):
    cards = [[Image.open(folder / f"{name}-phone.png") for name in column] for column in README]
    tallest = max(sum(card.height + GAP for card in column) for column in cards) + GAP
    backdrop = cards[0][0].convert("RGB").getpixel((0, 0))
    whole = Image.new("RGB", (WIDTHS["phone"] * len(cards), tallest), backdrop)
    for at, column in enumerate(cards):
        top = GAP
        for card in column:
            whole.paste(card, (WIDTHS["phone"] * at, top))
            top += card.height + GAP
    whole.save("docs/cards.png", optimize=True)


def main():
    known = every_scene()
    parser = argparse.ArgumentParser(prog="scripts/cards", description=__doc__)
    parser.add_argument("scenes", nargs="*", help=f"all, or some of: {', '.join(known)}")
    parser.add_argument("--width", choices=WIDTHS, help="only this one")
    parser.add_argument("--to", type=Path, default=Path("dist/cards"), help="default: %(default)s")
    parser.add_argument("--readme", action="store_true", help="draw the README's picture")
    parser.add_argument("--language", choices=languages.codes(), help="default: English")
    asked = parser.parse_args()
    if asked.language:  # SimCord's users all speak English
        speak(language := languages.language_for(asked.language))
        languages.language_for = lambda _: language
    if asked.readme:
        asked.scenes, asked.width = [name for column in README for name in column], "phone"
    if unknown := [name for name in asked.scenes if name not in known]:
        parser.error(f"there is no scene {unknown[0]}; choose from {', '.join(known)}")
    names = "chromium", "chromium-browser", "google-chrome"
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        sys.exit("Drawing cards needs Chromium; install it so that it is on the PATH.")
    asked.to.mkdir(parents=True, exist_ok=True)
    scenes = [known[name] for name in asked.scenes or known]
    asyncio.run(play(scenes, [asked.width] if asked.width else WIDTHS, asked.to, chromium))
    if asked.readme:
        for_the_readme(asked.to)


main()
