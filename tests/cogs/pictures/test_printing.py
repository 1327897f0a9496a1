"""/party print."""

import subprocess
import sys
from pathlib import Path

import pypdfium2
import pytest
from msgspec import to_builtins

from rules import limits
from rules.ozr.adventurer import Item, Trait
from tests.images import plain
from tests.standin import File


def pages(card):
    """Each one's text, and how many pictures it has."""
    with pypdfium2.PdfDocument(card.files["party.pdf"]) as pdf:
        return [
            (
                " ".join(page.get_textpage().get_text_range().split()),
                sum(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects()),
            )
            for page in pdf
        ]


async def test_everyone_has_a_page_with_no_secret_even_for_the_referee(game, ref, ann, bob):
    await game.give(ann, name="Čermák Ωρίων Ярослав", coins=1_234)
    await game.give(bob, name="Osk")
    await bob.run("/character edit", portrait=File("osk.png", plain()))
    await ref.run("/loot", what="Potion ||POISON||")
    await ann.pick(ann.seen[-1], "Potion")
    await ref.run("/npc new name:Bram wants:BETRAYAL traits:CURSED")
    await ann.run("/party hire name:Bram wage:2")
    card = await ref.run("/party print")
    (first, none), (second, one), (third, _) = printed = pages(card)
    assert first.startswith("Čermák Ωρίων Ярослав") and "Coins 1,234" in first and "Potion" in first
    assert second.startswith("Osk") and (none, one) == (0, 1) and "2 coins a day" in third
    assert not any(word in str(printed) for word in ("POISON", "BETRAYAL", "CURSED"))
    assert (
        card.private and "“?”" not in card.text and pages(await bob.run("/party print")) == printed
    )


@pytest.mark.usefixtures("no_workers")
async def test_the_fullest_sheet_is_whole_and_its_text_stays_text(game, ann):
    tag = '<img src="face.png"/><b>&amp;'
    items = [Item(f"{n} ".ljust(limits.NAME, "W"), note="W" * limits.LINE) for n in range(30)]
    traits = [Trait(f"Trait {n}", lost=n > 9) for n in range(limits.TRAITS)]
    await game.give(
        ann,
        name="龍 Li",
        look=tag,
        items=to_builtins([*items, Item("Last")]),
        traits=to_builtins(traits),
    )
    card = await ann.run("/party print")
    text = " ".join(each for each, _ in pages(card))
    assert text.startswith("? Li") and "print as “?”" in card.text
    assert tag in text and "Trait 49" in text and "Last" in text


async def test_with_no_party_it_says_so(ann):
    assert "Nobody is in the party" in (await ann.run("/party print")).text


def test_the_bot_itself_never_loads_the_library():
    script = "import sys, cogs.catalogue; sys.exit('reportlab' in sys.modules)"
    assert not subprocess.run(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[3]
    ).returncode
