"""A chart of the dice as a PNG, with letters large enough for a phone."""

import io

from PIL import Image, ImageDraw

from cogs.dice.chart import Chart
from data.formats import lettering
from rules.dice_counts import Counts
from rules.language import decimal, tr

_PAPER, _INK, _BAR, _BAND, _CHANCE = "#fffcf3", "#231d18", "#d9a441", "#ddd5c3", "#b8271d"
_WIDTH, _MARGIN, _ROW = 720, 30, 46
_TOP, _FLOOR = 100, 340  # of the bars
_PLAYERS, _NAMES = 480, 230  # where their rows start, and how wide their names may be


def paint(chart: Chart) -> bytes:
    image = Image.new("RGB", (_WIDTH, _PLAYERS + _ROW * len(chart.players) + 30), _PAPER)
    pen = ImageDraw.Draw(image)
    _faces(pen, chart.total)
    _averages(pen, chart)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _faces(pen: ImageDraw.ImageDraw, total: Counts) -> None:
    predicted = tr("chance predicts {count}", count=decimal(total.expected, 1))
    _heading(pen, 40, tr("By face"), predicted)
    step, unit = (_WIDTH - 2 * _MARGIN) / total.sides, (_FLOOR - _TOP) / max(total.faces)
    font = lettering.font(min(26, int(step * 0.65)))
    for at, times in enumerate(total.faces):
        middle = _MARGIN + (at + 0.5) * step
        pen.rectangle(
            (middle - step * 0.38, _FLOOR - times * unit, middle + step * 0.38, _FLOOR), _BAR
        )
        pen.text((middle, _FLOOR + 24), str(at + 1), _INK, font, "mm")
    for height, ink in (_FLOOR, _INK), (_FLOOR - total.expected * unit, _CHANCE):
        pen.line((_MARGIN, height, _WIDTH - _MARGIN, height), ink, 3)


def _averages(pen: ImageDraw.ImageDraw, chart: Chart) -> None:
    total, font = chart.total, lettering.font(26)

    def across(average: float) -> float:
        left = _NAMES + _MARGIN
        return left + (average - 1) / (total.sides - 1) * (_WIDTH - _MARGIN - 10 - left)

    _heading(pen, _PLAYERS - 55, tr("Average by player"), tr("chance, and its usual range"))
    for row, (name, counts) in enumerate(chart.players):
        y, (low, high), x = _PLAYERS + row * _ROW, counts.usual_averages(), across(counts.average)
        label = f"{row + 1}) {lettering.lettered(name)}"
        while font.getlength(label) > _NAMES - 20:
            label = label[:-1]
        pen.text((_MARGIN, y), label, _INK, font, "lm")
        pen.line((across(1), y, across(total.sides), y), _BAND, 2)
        pen.rectangle((across(low), y - 14, across(high), y + 14), _BAND)
        fair = across(total.fair_average)
        pen.line((fair, y - _ROW / 2, fair, y + _ROW / 2), _CHANCE, 3)
        pen.circle((x, y), 9, _INK)
    for average in 1, total.fair_average, total.sides:
        at = across(average), _PLAYERS + len(chart.players) * _ROW
        pen.text(at, f"{average:g}", _INK, font, "mm")


def _heading(pen: ImageDraw.ImageDraw, y: int, title: str, key: str) -> None:
    pen.text((_MARGIN, y), title, _INK, lettering.font(32), "lm")
    pen.text((_WIDTH - _MARGIN, y), key, _CHANCE, lettering.font(26), "rm")
