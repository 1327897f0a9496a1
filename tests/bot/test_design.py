"""What the card's model holds, as Discord and the terminal draw it."""

import io
from fractions import Fraction
from typing import get_args

import pytest
from rich.console import Console

from bot.discord import render
from bot.terminal.screen import Screen
from cogs.core.cards import Button, Card, Choice, File, Menu, Picture, Tone, referee_card
from cogs.core.fit import fit
from cogs.core.icons import EMOJI, Icon
from cogs.core.markup import chance, icon, markdown, plain, prose, quote, sections
from rules.text import clean_lines
from tests.standin import limits
from tests.standin.limits import BUTTON, PNG, SECTION, SELECT, SEPARATOR, TEXT, V2

PORTRAIT = Picture("a.png", "Maud", 0, bytes, lambda *_: [], thumbnail=True, png=PNG)
WHOLE = Card(
    icon("luck", "Failure"),
    sections([quote(prose("*Cold* air.\n\n# Run"))], [], ["", icon("coins", "7 coins")]),
    [[Button("Spend", "a", "main", "luck")], Menu("Go", "b", [Choice("East", "e", icon="exit")])],
    above="Maud",
)


def sent(card, page=1):
    """Its components, which must be within Discord's limits."""
    arguments = render.message(fit(card, page))
    body = {"flags": V2, "components": arguments["view"].to_components()}
    files = {each.filename: each.fp.read() for each in arguments.get("files", ())}
    assert list(limits.check_message(body, files)) == []
    return list(limits.walk(body["components"]))


def of(kind, parts):
    return [part for part in parts if part["type"] == kind]


def texts(parts):
    return [part["content"] for part in of(TEXT, parts)]


def printed(card):
    console = Console(file=io.StringIO(), width=40)
    Screen(console).draw(fit(card))
    return [line.strip("│ ") for line in console.file.getvalue().splitlines()[1:-1]]


async def test_a_card_has_a_head_sections_quotations_and_icons():
    parts = sent(WHOLE)
    assert texts(parts) == [
        "-# Maud\n## 🍀\u00a0Failure\n> *Cold* air.\n> \n> \\# Run",
        "🪙\u00a07 coins",
    ]
    assert len(of(SEPARATOR, parts)) == 2
    assert of(BUTTON, parts)[0]["emoji"]["name"] == "🍀"
    assert of(SELECT, parts)[0]["options"][0]["emoji"]["name"] == "🚪"


def test_the_terminal_shows_the_same_words():
    lines = ["Maud", "Failure", "> Cold air.", ">", "> # Run", "─" * 36, "7 coins"]
    assert printed(WHOLE)[:7] == lines
    assert [line[:2] for line in printed(Card("", [quote("word " * 20)]))] == ["> "] * 3


async def test_a_die_in_the_headline_is_a_picture_beside_the_words(game):
    (text,) = texts(sent(Card(icon(4, "Failure"))))
    assert text == f"## <:d6_4:{game.discord.emojis['d6_4']}>\u00a0Failure"


async def test_each_kind_has_a_colour_and_only_the_referees_has_the_label():
    colours = {sent(Card("A", tone=e, private=True))[0]["accent_color"] for e in get_args(Tone)}
    assert len(colours) == len(get_args(Tone))
    assert printed(referee_card("Trap")) == ["Only the referee sees this", "Trap"]
    assert printed(Card("Sheet", private=True)) == ["Sheet"]


async def test_what_a_referee_alone_sees_says_so(ref):
    assert (await ref.run("/npc list")).for_referee
    assert not (await ref.run("/help")).for_referee


async def test_several_buttons_cannot_all_be_the_main_one():
    def styles(*wanted):
        rows = [[Button("Go", str(at), style)] for at, style in enumerate(wanted)]
        return [row[0].style for row in fit(Card("A", rows=rows)).rows]

    assert styles("plain", "main", "danger") == ["plain", "main", "danger"]
    assert styles("main", "main", "danger") == ["plain", "plain", "danger"]


@pytest.mark.parametrize("buttons", [0, 20, 24, 25, 26, 27, 28, 60])
@pytest.mark.parametrize("groups", [1, 3, 400])
async def test_rules_give_way_to_controls_and_pages_lose_nothing(groups, buttons):
    lines = sections(*([quote(icon("armour", f"line{n}."))] for n in range(groups)))
    rows = [[Button("Go", f"go{n}") for n in range(buttons)]]
    card = referee_card(
        "T" * 300, lines, rows, above="*" * 300, view="v", picture=PORTRAIT, files=[File("f", b"f")]
    )
    parts = [part for page in range(1, 5) for part in sent(card, page)]
    said, ids = "".join(texts(parts)), {part["custom_id"] for part in of(BUTTON, parts)}
    assert all(f"line{n}." in said for n in range(groups))
    assert all(f"go{n}" in ids for n in range(buttons))
    assert of(SECTION, parts)[0]["accessory"]["description"] == "Maud"


async def test_a_quotation_longer_than_a_page_stays_one():
    card = Card("", [quote("word " * 1_000)], view="v")
    lines = [line for page in (1, 2) for line in texts(sent(card, page))[0].split("\n")[:-1]]
    assert all(line.startswith("> ") for line in lines) and "".join(lines).count("word") == 1_000


@pytest.mark.parametrize(
    "text",
    ["2d6*10 and 1d4*5", "2**3 and 4**5", "2 * 3 * 4", "5'' by 6''", "a//b//c", "[a](b) ||c|| _d_"],
)
def test_prose_leaves_all_but_emphasis_as_typed(text):
    assert prose(text) == text


def test_prose_keeps_paragraphs_and_emphasis():
    text = prose("A **big** *old* door.\n\n\n\n- @everyone `run`\n")
    assert markdown(text) == "A **big** *old* door.\n\n\\- \\@everyone \\`run\\`"


def test_no_mark_can_be_typed_or_is_stored():
    assert set(EMOJI) == set(get_args(Icon))
    for marked in quote("a"), *(icon(name, "a") for name in (*EMOJI, *range(1, 7))):
        assert (plain(marked), clean_lines(marked)) == ("a", "\ufffda")


def test_a_chance_is_a_percentage_unless_its_fraction_is_short():
    odds = "1/6", "5/9", "11/36", "1/10", "0", "1"
    assert [chance(Fraction(each)) for each in odds] == ["1/6", "5/9", "31%", "10%", "0%", "100%"]
