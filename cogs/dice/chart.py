"""What a chart of the dice shows, and its bars in characters."""

from typing import NamedTuple

from rules.dice_counts import Counts
from rules.language import tr


class Chart(NamedTuple):
    total: Counts
    players: tuple[tuple[str, Counts], ...]


def sketch(chart: Chart, columns: int) -> list[str]:
    total = chart.total
    scale = max(min(columns - 4, 40), 1) / max(total.faces)
    mark = round(total.expected * scale)
    bars = (("#" * round(times * scale)).ljust(mark) for times in total.faces)
    lines = [f"{at:>2} {bar[:mark]}|{bar[mark:]}" for at, bar in enumerate(bars, 1)]
    return [*lines, tr("| is what chance predicts")]
