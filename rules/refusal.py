"""The one error that is meant for people."""

from typing import Literal, TypeAlias

Remedy: TypeAlias = Literal[
    "sheet", "correct", "repair", "coins", "gain", "lose", "pfs", "new hero"
]
"""A next step in the games' own terms. Which command takes it is for the cogs to say."""


class Refusal(Exception):
    """Something cannot be done. Its text is one sentence: the cause, then the next step."""

    def __init__(self, sentence: str, remedy: Remedy | None = None) -> None:
        super().__init__(sentence)
        self.remedy = remedy
