import gzip
import json

import pytest

from tests.standin import File


async def exported(member):
    (content,) = (await member.run("/campaign export")).files.values()
    return content


async def test_npcs_by_option_form_and_file(ref, ann):
    await ref.run("/npc new name:Ghoul hd:3")
    await ref.submit(await ref.run("/npc new"), name="Grist", traits="Cunning, Scary", gear="Staff")
    assert "use /npc edit" in (await ref.run("/npc new name:ghoul")).text
    await ref.submit(await ref.run("/npc edit name:gris"), name="Mother Grist", wants="bones")
    await ref.run("/npc edit name:Ogre hd:2")
    assert "Wants bones\nTraits Cunning, Scary" in (await ref.run("/npc show name:mother")).text
    bad = await ref.run("/npc import", file=File("a.csv", b"name,hd\nRat,1\nBat,many"))
    assert "Line 3" in bad.text
    card = await ref.run("/npc import", file=File("a.csv", b"name;hd\r\nGhoul;5\r\nEel;1"))
    await ref.press(card, "Replace mine")
    await ref.run("/npc delete name:Eel")
    assert "built in" in (await ref.run("/npc delete name:Redcap")).text
    listing = (await ref.run("/npc list")).text.splitlines()
    assert listing[1:4] == ["Ghoul: 5 unnamed", "Mother Grist: Cunning, Scary", "Ogre: Big, Strong"]
    assert listing[4].startswith("Shipped")
    assert await ref.complete("/npc edit", "name", "mother g") == ["Mother Grist"]
    assert await ann.complete("/npc edit", "name", "mother g") == []


async def test_locations_by_form_and_file(game, ref):
    form = await ref.run("/location new name:Mill")
    refusal = await ref.submit(form, table="1: one\n3: two")
    assert "no entry for 2" in refusal.text
    form = await ref.press(refusal, "Edit and try again")
    assert form.fields["table"]["value"] == "1: one\n3: two"
    await ref.submit(form, table="\n".join(f"{n}. Thing {n} | {n} rats" for n in range(1, 7)))
    await ref.run("/location go name:Mill")
    await ref.submit(await ref.run("/location edit name:Mill"), name="Old mill")
    await ref.run("/location edit name:Old mill description:Damp")
    game.rolls(6, 2)
    assert "Old mill, 2 Thing 2\nFoes: 2 rats" in (await ref.run("/explore")).text
    await ref.run("/location import", file=File("a.csv", b"name,1,2,3,4,5,6\nCave,a,b,c,d,e,f"))
    assert "6 f" in (await ref.run("/location show name:cave")).text
    await ref.run("/location delete name:Cave")
    listing = (await ref.run("/location list")).text
    assert ("Old mill: Damp" in listing, "Cave" in listing) == (True, False)


async def test_named_referees_take_over_but_managers_can_always_name(ref, ann, bob):
    assert (await ann.run("/campaign referee", member=ann)).private
    await ref.run("/campaign referee", member=ann)
    assert "Referees Ann" in (await bob.run("/campaign show")).text
    assert "Only a referee" in (await ref.run("/npc list")).text
    await ann.run("/campaign referee", member=bob)
    for member in ann, bob:
        await ref.run("/campaign referee", member=member, remove=True)
    assert "Only a referee" in (await ref.run("/npc list")).text
    await ref.run("/campaign referee")
    assert "Redcap" in (await ref.run("/npc list")).text


async def test_campaigns_are_bound_to_channels(game, server, ref, ann):
    await game.give(ann)
    moor, third = server.channel("moor"), server.channel("third")
    await ref.at(moor).run("/campaign new name:Moor")
    assert "already" in (await ref.run("/campaign new name:moor")).text
    await game.give(ann.at(moor.thread()), name="Osk")

    async def names():
        return [(await game.sheet(ann.at(each)))["name"] for each in (server.general, moor, third)]

    assert await names() == ["Maud", "Osk", "Maud"]
    await ref.at(moor).run("/campaign use name:Moor everywhere:true")
    await ref.run("/campaign use name:Main")
    assert await names() == ["Maud", "Osk", "Osk"]
    await ref.run("/campaign referee", member=ann)
    assert "do not referee" in (await ann.run("/campaign use name:Moor")).text


async def test_an_export_imported_into_an_empty_database_is_the_same(
    game, tmp_path, ref, ann, party
):
    await ref.run("/session start")
    await ref.run("/campaign rules units:km name:Fen")
    await ref.run("/campaign referee", member=ref)
    await ref.run("/npc new name:Lurker")
    await ref.run("/location go name:Toll")
    await ann.run("/safety add topic:spiders")
    await ann.run("/book play")
    await game.give(ann, "hero", name="Ash")
    game.rolls(1, 6, 6)
    await ref.run("/travel terrain:road")
    fight = await ref.run("/encounter start foes:lurker")
    failure = await ann.press(fight, "Save")
    await ann.press(await ann.press(await ref.run("/call"), "Roll"), "Injury")
    rows = "SELECT kind, id, owner, body FROM records WHERE kind <> 'posted' ORDER BY kind, id"
    before, file, journal = (
        game.query(rows),
        await exported(ref),
        (await ref.run("/journal show")).text,
    )
    game.database = str(tmp_path / "empty.db")
    await game.restart()
    await ref.run("/campaign import", file=File("fen.json", file))
    assert (game.query(rows), await exported(ref)) == (before, file)
    assert (await ref.run("/journal show")).text == journal
    assert "Luck 2 → 1" in (await ann.press(failure, "Spend 1 luck")).text


async def test_an_import_never_writes_over_play(game, ref, ann):
    await game.give(ann)
    file = await exported(ref)
    await ann.run("/coins add amount:3")
    card = await ref.run("/campaign import", file=File("main.json.gz", gzip.compress(file)))
    assert "now plays Main 2" in card.text
    assert (await game.sheet(ann))["coins"] == 0
    await ref.run("/campaign use name:Main")
    assert (await game.sheet(ann))["coins"] == 3


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda c: c.update(kind="hero"), "not a campaign"),
        (lambda c: c.update(format=9), "format"),
        (lambda c: c["records"].update(shelved=[]), "unknown kind"),
        (lambda c: c["records"]["character"][0].update(owner=0), "wrong owner"),
        (lambda c: c["records"]["character"][0]["sheet"].update(luck=-1), "luck"),
        (lambda c: c["journal"][0].update(id=2**62), "future"),
    ],
)
async def test_a_faulty_campaign_is_refused_whole(game, ref, ann, spoil, cause):
    await game.give(ann)
    campaign = json.loads(await exported(ref))
    spoil(campaign)
    before = game.query("SELECT * FROM records")
    card = await ref.run("/campaign import", file=File("c.json", json.dumps(campaign).encode()))
    assert (card.private, cause in card.text) == (True, True)
    assert game.query("SELECT * FROM records") == before


async def test_a_packed_file_cannot_swell_past_the_limit(ref):
    file = File("c.json.gz", gzip.compress(b" " * 40_000_000))
    assert "The limit is" in (await ref.run("/campaign import", file=file)).text


async def test_an_export_leaves_out_others_private_rolls(ref, ann):
    await ann.run("/roll", dice="d6 my own affair", private=True)
    assert b"affair" not in await exported(ref)


async def test_deleting_is_confirmed_and_hands_back_the_latest_export(game, server, ref, ann):
    await game.give(ann)
    other = server.channel("other")
    await ref.at(other).run("/campaign new name:Moor")
    await game.give(ann.at(other), name="Osk")
    question = await ref.run("/campaign delete")
    await ann.run("/coins add amount:77")
    stale = question.copy()
    await ref.press(question, "Delete")
    assert "no adventurer" in (await ann.run("/sheet")).text
    await game.give(ann, name="New")
    assert "out of date" in (await ref.press(stale, "Delete")).text
    assert [(await game.sheet(each))["name"] for each in (ann, ann.at(other))] == ["New", "Osk"]
    await ref.run("/campaign import", file=File("c.json", *question.files.values()))
    assert (await game.sheet(ann))["coins"] == 77


async def test_safety_is_anonymous_on_screen_and_on_disk(game, ann, bob):
    for line in "/safety add topic:Spiders", "/safety add topic:Torture kind:veil", "/safety pause":
        assert (await ann.run(line)).private
        assert ann.channel.last.exchange is None
    assert "Veils (kept off screen): Torture" in (await bob.run("/safety list")).text
    await ann.run("/safety remove topic:spi")
    assert "Spiders" not in (await bob.run("/safety list")).text
    stored = str(game.query("SELECT * FROM records") + game.query("SELECT * FROM journal"))
    assert "Ann" not in stored
    assert str(ann.id) not in stored


async def test_safety_says_which_permission_it_lacks(server, ann):
    server.general.bot_may_post = False
    assert "Send Messages permission" in (await ann.run("/safety pause")).text
    assert "in Threads" in (await ann.at(server.general.thread()).run("/safety pause")).text
    assert "could not announce" in (await ann.run("/safety add topic:Spiders")).text
    assert "Spiders" in (await ann.run("/safety list")).text
