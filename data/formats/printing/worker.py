"""The function that the bot names, without loading ReportLab."""

from collections.abc import Sequence

from data.formats.printing.sheets import Printed


def write(title: str, sheets: Sequence[Printed], portraits: Sequence[bytes]) -> bytes:
    from data.formats.printing.pdf import build

    return build(title, sheets, portraits)
