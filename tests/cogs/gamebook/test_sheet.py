"""A hero's sheet."""


async def test_a_long_sheet_turns_its_pages_for_anyone(game, ann, bob):
    items = [f"Relic {number:03} of the drowned kings" for number in range(150)]
    await game.give(ann, "hero", name="Ashlar", items=items)
    card = await ann.run("/sheet")
    shown = first = card.text
    assert "Next page" in card.buttons
    while "Next page" in card.buttons:
        await bob.press(card, "Next page")
        shown += card.text
    assert card.text.startswith("Ashlar")
    assert card.text != first
    assert [number for number in range(150) if f"{number:03}" not in shown] == []
