"""Settings, from the environment or from `.env` in the current folder."""

import logging
import os
import re
from dataclasses import dataclass, field
from typing import Self

from platformdirs import user_data_path

from bot.hosting import env_file
from rules import limits
from rules.refusal import Refusal

NAMES = (
    "DISCORD_TOKEN",
    "DATABASE_URL",
    "SHARD_COUNT",
    "SHARD_IDS",
    "LOG_LEVEL",
    "RATE_LIMIT",
    "BACKUPS_KEPT",
    "OFFLINE_SECONDS",
)


@dataclass(frozen=True)
class Settings:
    database: str = field(repr=False)
    token: str = field(default="", repr=False)
    shard_count: int | None = None
    shard_ids: list[int] | None = None
    log_level: str = "INFO"
    rate_limit: int = limits.RATE
    backups_kept: int = 0
    offline_seconds: int = 0

    @classmethod
    def load(cls) -> Self:
        """The environment wins over the file. An empty value is no value."""
        given = env_file.read(NAMES)
        given |= {name: value for name in NAMES if (value := os.environ.get(name, "").strip())}
        level = given.get("LOG_LEVEL", "INFO").upper()
        if level not in logging.getLevelNamesMapping():
            raise Refusal("LOG_LEVEL cannot be read; use DEBUG, INFO, WARNING or ERROR.")
        listed = re.findall(r"[^\s,;\[\]]+", given.get("SHARD_IDS", ""))
        ids = sorted({_number("SHARD_IDS", id, "0,1") for id in listed})
        count = _number("SHARD_COUNT", given.get("SHARD_COUNT", "0"), "4")
        if any(id >= count for id in ids):
            raise Refusal("SHARD_IDS must all be below SHARD_COUNT; set both, counting from 0.")
        database = given.get("DATABASE_URL") or _default_database()
        backups = 0 if re.match(r"(?i)postgres[\w+]*://", database) else limits.BACKUP_DAYS
        return cls(
            database,
            _token(given.get("DISCORD_TOKEN", "")),
            count or None,
            ids or None,
            level,
            _number("RATE_LIMIT", given.get("RATE_LIMIT", str(limits.RATE)), "120"),
            _number("BACKUPS_KEPT", given.get("BACKUPS_KEPT", str(backups)), "7"),
            _number("OFFLINE_SECONDS", given.get("OFFLINE_SECONDS", "0"), "300"),
        )


def _default_database() -> str:
    return str(user_data_path("rushlight", False) / "rushlight.db")


def _token(text: str) -> str:
    token = text.removeprefix("Bot ").strip("\"'<>")
    if not re.fullmatch(r"[!-~]*", token):
        raise Refusal("DISCORD_TOKEN holds a space or a stray character; copy the token again.")
    return token


def _number(name: str, text: str, example: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text):
        raise Refusal(f"{name} cannot be read; write it in plain digits, as in {name}={example}.")
    return int(text)
