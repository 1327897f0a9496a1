"""A zip, as its files. A Word document is one too."""

import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath

from rules import limits
from rules.language import tr
from rules.refusal import Refusal

_FAULTS = zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError


def is_zip(raw: bytes) -> bool:
    return raw.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """No file gives more than the size that it states, so one that swells is refused unread."""

    def __init__(self, raw: bytes) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(raw))
        except (*_FAULTS, NotImplementedError):
            raise _damaged() from None
        members = self._zip.infolist()
        limits.up_to(
            len(members), limits.ZIP_FILES, "The limit is {limit} files in a zip; leave some out."
        )
        if (size := sum(each.file_size for each in members)) > limits.UNZIPPED:
            raise Refusal(
                tr(
                    "That file swells to {size} MB when it is unpacked, and the limit is {most}; "
                    "leave out what is not the module.",
                    size=size >> 20,
                    most=limits.UNZIPPED >> 20,
                )
            )
        self.sizes = {
            each.filename: each.file_size
            for each in sorted(members, key=lambda each: _in_order(each.filename))
            if not each.is_dir() and not re.search(r"(?:^|/)(?:\.\w|__MACOSX)", each.filename)
        }

    def read(self, name: str) -> bytes:
        if self._zip.getinfo(name).flag_bits & 1:
            raise Refusal(tr("That zip is locked with a password; make one without."))
        try:
            with self._zip.open(name) as file:
                return file.read(self.sizes[name])
        except (*_FAULTS, NotImplementedError):
            raise _damaged() from None


def _in_order(name: str) -> list[tuple[bool, str]]:
    """A folder's own files first, and 2 before 10."""
    parts = PurePosixPath(re.sub(r"\d+", lambda digits: digits[0].zfill(9), name.lower())).parts
    return [(at < len(parts), part) for at, part in enumerate(parts, 1)]


def _damaged() -> Refusal:
    return Refusal(tr("That file is damaged; save or zip it again."))
