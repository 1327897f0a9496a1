"""A bestiary that is a heading for each monster, with its stat line and its description below."""

from data.formats import outline, sections
from data.formats.rows import Row
from data.formats.sections import plain, unbulleted
from rules import limits
from rules.ozr import stat_lines
from rules.text import shorten


def read(text: str, notes: list[str]) -> list[Row]:
    """Nothing, unless some heading has a stat line."""
    monsters: list[tuple[sections.Line, list[str]]] = []
    level, within = 0, False
    for section in sections.split(text)[0][1:]:
        texts = [_unmarked(each.text) for each in section.lines if each.text.strip()]
        own = stat_lines.find(" ".join(texts)[: limits.ROOM_NOTES])
        if within and section.level > level and not own:  # such as its “Actions”
            monsters[-1][1].extend([f"{section.heading.text}:", *texts])
        elif texts:
            monsters.append((section.heading, texts))
            level, within = section.level, bool(own)
    rows, others = [], []
    for (line, name), texts in monsters:
        said = " ".join(texts)
        if stats := stat_lines.find(said[: limits.ROOM_NOTES]):
            cells = {"name": name, "hitdice": stats.hit_dice, "description": said}
            rows.append(Row(f"Line {line}", cells))
        else:
            others.append(name)
    if rows and others:
        notes.append(f"Skipped, with no stat line: {shorten(' · '.join(others[:20]), 100)}")
    return rows


def _unmarked(text: str) -> str:
    text = text.strip(" >")
    if outline.is_rule(text):
        return ""
    return outline.unlinked(plain(unbulleted(text)))
