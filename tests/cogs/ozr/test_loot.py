"""Loot, the stash, the shop, and what items are worth."""


def held(sheet):
    return {item["name"]: item["quantity"] for item in sheet["items"]}


async def test_the_party_takes_splits_and_stashes_the_rest(game, ref, ann, bob):
    await game.give(ann)
    await game.give(bob, name="Osk")
    card = await ref.run("/loot", what="31c, Silver mitre (200c; dented), 3 torches, Gem (9c)")
    await ann.pick(card, "Torches ×1", "Silver mitre")
    assert "Maud takes Silver mitre and Torches" in card.text
    split = next(id for id in card.custom_ids if id.startswith("loot-split"))
    await game.restart()
    await bob.press(card, "Split the coins")
    assert "nothing was done" in (await ann.forge(split)).text
    assert "(200c), Torches\nSilver mitre: dented" in (await ann.run("/sheet")).text
    await ref.pick(card, "Torches ×2")
    await ref.pick(card, "Osk")
    assert held(await game.sheet(bob)) == {"Torches": 2}
    assert "Coins 16 → 216" in (await ann.run("/item sell name:mitre")).text
    await ann.run("/item stash name:torch")
    await ann.run("/coins stash amount:1")
    stash = await bob.run("/party stash")
    await bob.press(stash, "Sell valuables: 9c")
    await bob.pick(stash, "Torches", menu=1)
    await bob.press(stash, "Split the coins")
    assert "It is empty" in stash.text
    assert [(await game.sheet(each))["coins"] for each in (ann, bob)] == [220, 20]


async def test_a_player_takes_back_a_pick_and_a_stranger_takes_nothing(game, ref, ann, bob):
    await game.give(ann)
    card = await ref.run("/loot what:Idol")
    assert "Only the party" in (await bob.pick(card, "Idol")).text
    await ann.pick(card, "Idol")
    assert "Idol 1 → 0" in (await ann.run("/undo")).text
    assert "Idol" in (await ann.run("/party stash")).text


async def test_a_stranger_cannot_sell_split_or_leave_the_stash(game, ref, ann, bob):
    await game.give(ann)
    await ref.run("/loot", what="3c, Gem (9c)")
    stash = await ann.run("/party stash")
    for label in "Sell valuables: 9c", "Split the coins":
        assert "Only the party" in (await bob.press(stash, label)).text
    assert "Only the party" in (await bob.pick(stash, "Gem", menu=1)).text
    assert (await ann.run("/party stash")).buttons == stash.buttons


async def test_an_items_secret_reaches_no_player(game, ref, ann):
    await game.give(ann, items=["Key"])
    reply = await ref.run("/loot", what="Black ring (5c) ||It whispers||")
    assert reply.private and "It whispers" in reply.text
    await ann.pick(await ann.run("/party stash"), "Black ring")
    reply = await ref.run("/item note", name="Key", text="Rusty ||It bites||", character="Maud")
    assert reply.private
    assert "It whispers" in (await ref.run("/item show name:ring character:Maud")).text
    assert "Rusty" in (await ann.run("/item show name:Key")).text
    assert "Only a referee" in (await ann.run("/item note", name="Key", text="||-||")).text
    await ann.run("/item note name:Key text:Bent")
    for line in "/sheet", "/item show name:ring", "/character export", "/privacy export", "/undo":
        await ann.run(line)
    for line in "/undo", "/session end":
        await ref.run(line)
    await ann.run("/journal export")
    seen = str([(card.payload, card.files) for card in ann.seen])
    assert "Black ring" in seen and "whispers" not in seen and "bites" not in seen


async def test_the_shop_sells_several_things_in_one_pick(game, ann):
    await game.give(ann, coins=12)
    shop = await ann.run("/item buy")
    assert "That takes 17 coins" in (await ann.pick(shop, "Sword: 7c", "Shield: 10c")).text
    await ann.pick(shop, "Sword: 7c", "Dagger: 3c")
    assert "Maud has 2 coins" in shop.text
    assert held(await game.sheet(ann)) == {"Dagger": 1, "Sword": 1}
    assert "for 3 coins" in (await ann.run("/item sell name:Sword")).text
    await ann.run("/item break name:Dagger")
    assert "add the referee's “price”" in (await ann.run("/item sell name:Dagger")).text


async def test_the_shop_leads_one_with_no_coins_to_some(game, ref, ann):
    await game.give(ann, items=["Sword", "Shield", "Odd stone"])
    await ref.run("/loot what:30c")
    shop = await ann.run("/item buy")
    assert shop.buttons == ["Sell something", "The party's stash"]
    assert "/coins add" in shop.text
    await ann.press(shop, "Sell something")
    assert shop.options == ["Sword: 3c", "Shield: 5c"]
    stale = shop.copy()
    await ann.pick(shop, "Shield")
    assert "Maud sells Shield for 5 coins" in shop.text
    assert "Coins 0 → 5" in ann.channel.last.text
    await ann.pick(stale, "Sword")
    assert "nothing was sold" in shop.text
    await ann.pick(shop, "Dagger: 3c")
    assert held(await game.sheet(ann)) == {"Sword": 1, "Odd stone": 1, "Dagger": 1}


async def test_a_beaten_foes_gear_comes_as_loot(game, ref, ann):
    await game.give(ann)
    await ref.run("/npc new", name="Reeve", traits="Sly", gear="Signet (40c), 12c")
    await ref.run("/encounter start foes:Reeve")
    for _ in range(2):
        await ref.run("/encounter harm foe:Reeve")
    await ref.run("/encounter end")
    assert ann.seen[-1].text.startswith("What they carried\n12 coins\n• Signet (40c)")


async def test_a_worth_in_all_sells_to_the_coin(game, ref, ann):
    await game.give(ann)
    line = "4 gems (150c in all), 200 beads (150c in all)"
    assert "Beads ×200 (150c in all)" in (await ref.run("/loot", what=line)).text
    await ann.press(await ann.run("/party stash"), "Sell valuables: 300c")
    card = await ref.run("/loot", what=line)
    await ann.pick(card, "Gems ×1", "Beads ×200")
    assert "less than a coin" in (await ann.run("/item sell name:Beads")).text
    await ann.run("/item stash name:Beads quantity:7")
    await ann.run("/item sell name:Beads quantity:193")
    await ann.run("/item sell name:Gems")
    stash = await ann.run("/party stash")
    await ann.press(stash, "Sell valuables")
    await ann.press(stash, "Split the coins")
    assert (await game.sheet(ann))["coins"] == 600


async def test_a_large_stash_is_shown_a_shelf_at_a_time(game, ref, ann):
    await game.give(ann)
    for find in "AB":
        await ref.run("/loot", what=", ".join(f"{find}-{n} (1c)" for n in range(60)))
    stash = await ann.run("/party stash")
    assert "Shelf 1 of 3" in stash.text and "A-49" in stash.text and "A-50" not in stash.text
    await ann.press(stash, "Previous shelf")
    await ann.pick(stash, "B-59")
    assert "Maud takes B-59" in stash.text and "Shelf 3 of 3" in stash.text
    await ann.press(stash, "Sell valuables: 119c")
    assert "119 coins" in stash.text and "Shelf" not in stash.text
