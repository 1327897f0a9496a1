"""Settings, from the environment or from `.env` in the current folder."""

import io
import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from dotenv import dotenv_values
from platformdirs import user_data_path

from data.files.encoding import decode
from rules import limits
from rules.refusal import Refusal


@dataclass(frozen=True)
class Settings:
    database: str = field(repr=False)
    token: str = field(default="", repr=False)
    shard_count: int | None = None
    shard_ids: list[int] | None = None
    log_level: str = "INFO"
    rate_limit: int = limits.RATE

    @classmethod
    def load(cls) -> Self:
        given = _from_file(Path(".env")) | {
            k: v.strip() for k, v in os.environ.items() if v.strip()
        }
        level = given.get("LOG_LEVEL", "INFO").upper()
        if level not in logging.getLevelNamesMapping():
            raise Refusal("LOG_LEVEL cannot be read; use DEBUG, INFO, WARNING or ERROR.")
        ids = [_number("SHARD_IDS", id) for id in given.get("SHARD_IDS", "").split(",") if id]
        count = _number("SHARD_COUNT", given.get("SHARD_COUNT", "0"))
        if any(id >= count for id in ids):
            raise Refusal("SHARD_IDS must all be below SHARD_COUNT; set both.")
        return cls(
            given.get("DATABASE_URL") or str(user_data_path("rushlight", False) / "rushlight.db"),
            given.get("DISCORD_TOKEN", ""),
            count or None,
            ids or None,
            level,
            _number("RATE_LIMIT", given.get("RATE_LIMIT", str(limits.RATE))),
        )


def _from_file(file: Path) -> dict[str, str]:
    if not file.is_file():
        return {}
    values = dotenv_values(stream=io.StringIO(decode(file.read_bytes())), interpolate=False)
    return {name.upper(): value.strip() for name, value in values.items() if value}


def _number(name: str, text: str) -> int:
    if not text.strip().isdecimal():
        raise Refusal(f"{name} cannot be read; use whole numbers.")
    return int(text)
