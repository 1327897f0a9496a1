from tests.standin import File

FEN = b"name,d100,encounter,sign\nFen,01-50,Mist,A chill\n,51-99,2-8 wolves,Howls\n,00,A king"


async def test_a_check_rolls_the_locations_own_die(game, ref):
    await ref.run("/location import", file=File("fen.csv", FEN))
    card = await ref.run("/location show name:fen")
    assert "Rolled on a d100\n1–50 Mist\nSign: A chill\n51–99 2-8 wolves" in card.text
    game.rolls(6, 1, 100)
    check = await ref.run("/explore")
    await ref.pick(check, "Fen")
    assert "Fen, 100 A king" in check.text
    game.rolls(6, 1, 51, 1, 2)
    await ref.press(await ref.run("/explore"), "Start the encounter")
    assert "Wolf 1, 2, 3" in ref.channel.last.text


async def test_odds_are_edited_and_exported(game, ref):
    await ref.run("/location import", file=File("fen.csv", FEN))
    await ref.run("/location go name:Fen")
    game.rolls(6, 1, 70)
    check = await ref.run("/explore")
    form = await ref.run("/location edit name:Fen")
    assert form.fields["table"]["value"].startswith("1–50: Mist |  | A chill\n")
    await ref.submit(form, table="1-3: Mist\n4: A king")
    # A roll of the old die says nothing of the new table, so it is not read against it.
    await ref.press(check, "Post it")
    game.rolls(4)
    await ref.pick(check, "Fen")
    assert "Fen, 4 A king" in check.text
    await ref.run("/location edit name:Fen description:Wet")
    (exported,) = (await ref.run("/campaign export")).files.values()
    await ref.run("/location delete name:Fen")
    await ref.run("/campaign import", file=File("c.json", exported))
    assert "Wet\nRolled on a d4\n1–3 Mist" in (await ref.run("/location show name:fen")).text


async def test_a_long_table_is_paged(ref):
    rows = "".join(f"Fen,{n},{'Mist ' * 20}\n" for n in range(1, 101))
    await ref.run("/location import", file=File("fen.csv", f"name,roll,entry\n{rows}".encode()))
    card = await ref.run("/location show name:fen")
    await ref.press(card, "Next page")
    assert "\n1 Mist" not in card.text
    assert "Mist" in card.text


async def test_an_import_with_no_strength_offers_the_columns_that_might_be_it(ref):
    file = File("b.csv", b"name,might,habitat\nTroll,5,Bridges")
    card = await ref.run("/npc import", file=file)
    card = await ref.pick(card, "None: each has one trait")
    assert "Columns left out: might and habitat" in card.text
    await ref.press(card, "Keep")
    card = await ref.run("/npc import", file=file, hd="might")
    await ref.press(await ref.press(card, "Keep"), "Replace mine")
    assert "5 unnamed" in (await ref.run("/npc show name:troll")).text
