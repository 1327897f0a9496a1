"""A book as an SVG picture, laid out by the Graphviz that comes inside pygraphviz."""

import os
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

import pygraphviz

from rules import limits
from rules.book.book import ENDINGS, Book, Choice, Passage
from rules.book.emphasis import unmarked
from rules.refusal import Refusal
from rules.text import shorten

_FONT = "Helvetica,Arial,sans-serif"
_INK, _GATE, _SUCCESS, _FAILURE = "#444444", "#7b3fa0", "#1d6fb8", "#c0392b"
# Each kind differs in its shape and says what it is, so that colour is never the only sign.
_KINDS = {
    "": {"shape": "box", "style": "rounded,filled", "fillcolor": "#f7f5f0"},
    "start": {"shape": "box", "style": "filled,bold", "fillcolor": "#ffffff"},
    "checkpoint": {"shape": "folder", "style": "filled,bold", "fillcolor": "#cfe6fa"},
    "victory": {"shape": "box", "style": "filled", "fillcolor": "#ffd966", "peripheries": "2"},
    "survival": {"shape": "note", "style": "filled,bold", "fillcolor": "#c4e8bd"},
    "death": {"shape": "box", "style": "filled,diagonals", "fillcolor": "#f0b8b2"},
    "ending": {"shape": "note", "style": "filled,bold", "fillcolor": "#c4e8bd"},
    "missing": {"shape": "box", "style": "dashed", "color": _FAILURE},
}
_LEGEND = (
    (_INK, "solid grey: a choice"),
    (_GATE, "dotted purple: a gated choice"),
    (_SUCCESS, "thick blue: a test, passed"),
    (_FAILURE, "dashed red: a test, failed"),
)
_CAREFUL_UP_TO = 400  # passages; past this, a quicker and rougher layout


def draw(book: Book) -> bytes:
    if len(book.passages) > (most := limits.MAP_PASSAGES):
        raise Refusal(f"The limit is {most:,} passages in a map; draw it in parts.")
    graph = pygraphviz.AGraph(name="map", directed=True, strict=False)
    graph.graph_attr.update(fontname=_FONT, label=_heading(book), labelloc="t", labeljust="l")
    graph.graph_attr.update(nodesep="0.25", ranksep="0.3", pad="0.3", tooltip=" ")
    if len(book.passages) > _CAREFUL_UP_TO:
        graph.graph_attr.update(nslimit="1", nslimit1="1", mclimit="0.1", splines="line")
    graph.node_attr.update(fontname=_FONT, fontsize="11", color=_INK, margin="0.1,0.06")
    graph.edge_attr.update(fontname=_FONT, fontsize="10", color=_INK, arrowsize="0.7")
    # Graphviz sees numbers for names. The start comes first, which puts it at the top.
    nodes: dict[str, int] = {}
    for passage in sorted(book.passages.values(), key=lambda page: page.name != book.start):
        kind = (
            "start" if passage.name == book.start else ("checkpoint" if passage.checkpoint else "")
        )
        ending = "ending" if book.heroless and passage.ending else passage.ending
        _add_node(graph, nodes, passage, ending or kind)
    for passage in book.passages.values():
        for choice in passage.choices:
            for target in choice.targets:
                if target not in nodes:
                    _add_node(graph, nodes, Passage(target), "missing")
            _add_edges(graph, nodes, passage, choice)
    with _hushed():
        picture: bytes = graph.draw(format="svg", prog="dot")
    return picture


@contextmanager
def _hushed() -> Iterator[None]:
    """Graphviz's C libraries grumble about the system's fonts, which no author can act on."""
    errors = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(errors, 2)
        os.close(errors)


def _add_node(graph: pygraphviz.AGraph, nodes: dict[str, int], passage: Passage, kind: str) -> None:
    nodes[passage.name] = len(nodes)
    name = _text(shorten(passage.name, 24)) or " "
    lines = [f"<b>{name}</b>" + (f"  {kind.upper()}" if kind else "")]
    text = unmarked(passage.text)
    opening = textwrap.wrap(text[:80], 24, max_lines=2, placeholder="…")
    lines += [f'<font point-size="9">{_text(line)}</font>' for line in opening]
    gates = {part.line: ", ".join(map(str, part.gates)) for part in passage.parts if part.gates}
    marks = [f"Roll {passage.roll}"] if passage.roll else []
    for effect in passage.effects:
        gate = f"{shorten(gates[effect.line], 22)}: " if effect.line in gates else ""
        marks.append(gate + shorten(str(effect), 26))
    marks[4:] = [f"and {len(marks) - 4} more"] if marks[5:] else marks[4:]
    lines += [f'<font point-size="9"><i>{_text(mark)}</i></font>' for mark in marks]
    tooltip = _tooltip(f"{passage.name}, line {passage.line}: {text}")
    graph.add_node(nodes[passage.name], label=_label(lines), tooltip=tooltip, **_KINDS[kind])


def _add_edges(
    graph: pygraphviz.AGraph, nodes: dict[str, int], passage: Passage, choice: Choice
) -> None:
    def add(target: str, marks: list[str], colour: str, style: str) -> None:
        look = {"color": colour, "fontcolor": colour, "style": style}
        if marks:
            look["label"] = _label([f" {_text(shorten(mark, 26))} " for mark in marks])
        graph.add_edge(nodes[passage.name], nodes[target], tooltip=_tooltip(choice.label), **look)

    marks = (["Must"] if choice.must else []) + [str(gate) for gate in choice.gates]
    if choice.trial:
        marks += [f"Wins {choice.wins}"] if choice.wins else []
        add(choice.target, [*marks, str(choice.trial)], _SUCCESS, "bold")
        add(choice.trial.otherwise, [str(choice.trial), "failed"], _FAILURE, "dashed")
    elif choice.wrong:
        add(choice.target, [*marks, f"Answer {', '.join(choice.answers)}"], _SUCCESS, "bold")
        add(choice.wrong, ["wrong answer"], _FAILURE, "dashed")
    elif marks:
        add(choice.target, marks, _GATE, "dotted,bold")
    else:
        add(choice.target, [], _INK, "solid")


def _heading(book: Book) -> str:
    """The title, over the legend."""
    kinds = ["start", "ending"] if book.heroless else ["start", "checkpoint", *ENDINGS]
    boxes = "".join(
        f'<td border="1" bgcolor="{_KINDS[kind]["fillcolor"]}">{kind.upper()}</td>'
        for kind in kinds
    )
    rows = [f'<font point-size="24"><b>{_text(book.title)}</b></font>']
    rows += [f'<font color="{colour}">{meaning}</font>' for colour, meaning in _LEGEND]
    wide = "".join(f'<tr><td align="left" colspan="{len(kinds)}">{row}</td></tr>' for row in rows)
    return f'<<table border="0" cellspacing="4">{wide}<tr>{boxes}</tr></table>>'


def _label(lines: list[str]) -> str:
    return f"<{'<br/>'.join(lines)}>"


def _text(text: str) -> str:
    """Book text in a label, where Graphviz would obey tags, entities and escapes like \\N."""
    return escape(text).replace("\\", "\\\\")


def _tooltip(text: str) -> str:
    """Graphviz unescapes a tooltip more than once, so look-alikes stand in for what it obeys."""
    return " ".join(shorten(text, 600).split()).translate(str.maketrans("\\&<>", "⧵＆‹›")) or " "
