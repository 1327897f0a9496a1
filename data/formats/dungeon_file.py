"""A dungeon from a file, in whichever form it is."""

import zlib

from data.formats.dungeon_key import reading
from data.formats.dungeon_key.appendix import Appendix
from data.formats.dungeon_key.reading import Read
from data.formats.encoding import decode, unfenced
from data.formats.one_page import read_one_page
from rules.refusal import Refusal


def read_dungeon(raw: bytes, name: str) -> Read:
    """`name` is for one with no title."""
    text = decode(raw)
    try:
        if unfenced(text[:1_000]).lstrip().startswith("{"):
            return Read(read_one_page(text, name or "Dungeon"), Appendix(), [])
        return reading.read(text, name)
    except Refusal as reason:
        raise Refusal(f"{reason} Nothing was imported.") from None


def read_and_pack(raw: bytes, name: str) -> tuple[Read, bytes]:
    """Also the file, compressed, in case it must wait for a referee's answer."""
    return read_dungeon(raw, name), zlib.compress(raw)


def read_packed(packed: bytes, name: str) -> Read:
    return read_dungeon(zlib.decompress(packed), name)
