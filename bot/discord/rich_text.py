"""Clickable commands and dice faces, which need ids that only Discord can give.

A process has one client, which learns them here before it answers anything.
"""

import asyncio
import logging
import re
from collections.abc import Iterable
from importlib.resources import files

import aiohttp
import discord
from discord import app_commands

from cogs.core.fit import units
from cogs.core.markup import COMMAND, FACE, PIPS

log = logging.getLogger(__name__)

_TEXT = 4_000
_PATIENCE = 10  # seconds that the faces may hold up a start
_EMOJIS = {str(face): f"d6_{face}" for face in range(1, 7)}
_COMMAND = re.compile(rf"{COMMAND}/([a-z]+)( [a-z]+\b(?!:))?")
_DIGITS = {mark: str(face) for face, mark in PIPS.items()}
_FACE = re.compile(f"{FACE}([1-6])|[{''.join(_DIGITS)}]")

_commands: dict[str, int] = {}
_faces: dict[str, str] = {}


def learn_commands(synced: Iterable[app_commands.AppCommand]) -> None:
    _commands.clear()
    for command in synced:
        below = [each for each in command.options if isinstance(each, app_commands.AppCommandGroup)]
        names = [each.qualified_name for each in below] or [command.name]
        _commands.update(dict.fromkeys(names, command.id))


async def learn_faces(client: discord.Client) -> None:
    """Upload those that the application lacks. Short of all six, dice are plain digits."""
    _faces.clear()
    try:
        async with asyncio.timeout(_PATIENCE):
            held = await _emojis(client)
            for name in _EMOJIS.values():
                if name not in held:
                    held |= await _upload(client, name)
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        log.warning("Dice show as digits until the next start: %s", type(error).__name__)
    else:
        _faces.update({digit: held[name] for digit, name in _EMOJIS.items()})


def with_ids(markdown: str) -> str:
    """A fitted card's text. Fitting leaves room for commands, but faces must find their own."""
    bare = _COMMAND.sub(_clickable, markdown)
    if _faces:
        pictured = _FACE.sub(_pictured, bare)
        if units(pictured) <= _TEXT:
            return pictured
    return bare


def _pictured(found: re.Match[str]) -> str:
    digit = found[1] or ""  # a face that serves as an icon has none
    return f"{_faces[digit or _DIGITS[found[0]]]}\u00a0{digit}"


def _clickable(found: re.Match[str]) -> str:
    first, second = found[1], found[2] or ""
    for name, rest in (first + second, ""), (first, second):
        if name in _commands:
            return f"</{name}:{_commands[name]}>{rest}"
    return found[0]


async def _emojis(client: discord.Client) -> dict[str, str]:
    return {each.name: str(each) for each in await client.fetch_application_emojis()}


async def _upload(client: discord.Client, name: str) -> dict[str, str]:
    image = files("data.content").joinpath("dice", f"{name}.png").read_bytes()
    try:
        return {name: str(await client.create_application_emoji(name=name, image=image))}
    except discord.HTTPException:
        if name in (held := await _emojis(client)):  # another of our processes was first
            return held
        raise
