"""The lines of `rushlight doctor`. A note is advice; only a problem fails the check."""

from typing import NamedTuple


class Finding(NamedTuple):
    verdict: str
    sentence: str

    @property
    def fails(self) -> bool:
        return self.verdict == "PROBLEM"

    def __str__(self) -> str:
        return f"{self.verdict:9}{self.sentence}"


def ok(sentence: str) -> Finding:
    return Finding("ok", sentence)


def note(sentence: str) -> Finding:
    return Finding("note", sentence)


def problem(sentence: str) -> Finding:
    return Finding("PROBLEM", sentence)
