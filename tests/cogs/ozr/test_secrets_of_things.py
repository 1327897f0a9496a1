"""What a referee writes in ||bars|| stays theirs, and an item's secret stays with that item."""

import json

import pytest

from rules import limits
from tests.standin import File


def everything(member):
    return str([(card.payload, card.files) for card in member.seen])


async def secret_of(ref, name, character="Maud"):
    text = (await ref.run("/item show", name=name, character=character)).text
    return [line.partition(": ")[2] for line in text.splitlines() if line.startswith("Secret")]


async def find(ref, taker, line, *picks):
    await ref.run("/loot", what=line)
    card = taker.seen[-1]
    await taker.pick(card, *picks)
    return card


async def test_a_later_namesake_leaves_a_carried_secret_alone(game, ref, ann):
    await game.give(ann)
    await find(ref, ann, "Potion ||heals||", "Potion")
    await ref.run("/loot", what="Potion ||poison||")
    assert await secret_of(ref, "Potion") == ["heals"]
    await ann.pick(ann.seen[-1], "Potion")
    assert "Potion #3 0 → 1" in (await ann.run("/item add name:Potion")).text
    found = [await secret_of(ref, name) for name in ("Potion", "Potion #2", "Potion #3")]
    assert found == [["heals"], ["poison"], []]


async def test_a_secret_follows_its_thing(game, ref, ann, bob):
    await game.give(ann)
    await game.give(bob, name="Osk")
    await ann.run("/party hire name:Bram")
    await find(ref, ann, "Ring ||warm||, Ring ||icy||", "Ring #2")
    await ann.run("/item give", name="Ring", to="Osk")
    await bob.run("/item stash name:Ring")
    await ann.pick(await ann.run("/party stash"), "Ring #2")
    await ann.run("/item give", name="Ring", to="Bram")
    await bob.pick(await bob.pick(await bob.run("/party show"), "Bram"), "Ring #2")
    await bob.run("/item drop name:Ring")
    await bob.run("/undo")
    await bob.run("/item break name:Ring")
    await ann.pick(await ann.run("/party stash"), "Ring")
    await ref.run("/item note", name="Ring", text="||hot||", character="Maud")
    assert await secret_of(ref, "Ring") == ["hot"]
    await ref.run("/undo")
    assert (await secret_of(ref, "Ring"), await secret_of(ref, "Ring", "Osk")) == (
        ["warm"],
        ["icy"],
    )

    ((name, body),) = (await ref.run("/campaign export")).files.items()
    other = game.discord.server().member("Far", manager=True)
    await other.run("/campaign import", file=File(name, body))
    assert await secret_of(other, "Ring", "Osk") == ["icy"]

    sheet = await game.sheet(bob)
    await bob.run("/character import", file=File("s.json", json.dumps(sheet).encode()))
    assert await secret_of(ref, "Ring", "Osk #2") == ["icy"]
    (private,) = (await bob.run("/privacy export")).files.values()
    records = [each["records"] for each in json.loads(private)["campaigns"]]
    assert "Ring #2" in str(records) and "secret" not in str([sheet, records])
    assert not [word for word in ("warm", "icy") if f" {word}" in everything(ann) + everything(bob)]


async def test_part_of_a_stack_can_be_given_another_secret(game, ref, ann, bob):
    await game.give(ann)
    await game.give(bob, name="Osk")
    await find(ref, ann, "2 vials ||acid||", "Vials ×2")
    await ann.run("/item give name:Vials to:Osk")
    await ref.run("/item note", name="Vials", text="||-||", character="Osk")
    assert (await secret_of(ref, "Vials"), await secret_of(ref, "Vials", "Osk")) == (["acid"], [])


async def test_a_secret_kept_by_name_still_shows(game, ref, ann):
    await game.give(ann, items=["Mitre"])
    ((name, body),) = (await ref.run("/campaign export")).files.items()
    campaign = json.loads(body)
    campaign["records"]["item-secret"] = [{"id": 8, "owner": -1, "item": "Mitre", "text": "Cursed"}]
    other = game.discord.server().member("Far", manager=True)
    await other.run("/campaign import", file=File(name, json.dumps(campaign).encode()))
    await other.run("/loot", what="Mitre ||blessed||")
    assert await secret_of(other, "Mitre") == ["Cursed"]
    await other.run("/item note", name="Mitre", text="||-||", character="Maud")
    assert await secret_of(other, "Mitre") == []


async def test_secrets_of_things_that_are_gone_make_room(game, ref, ann, monkeypatch):
    monkeypatch.setattr(limits, "SECRETS", 2)
    await game.give(ann)
    await find(ref, ann, "Key ||first||, Pill ||second||", "Key", "Pill")
    await ann.run("/item use name:Pill")
    await find(ref, ann, "Map ||third||", "Map")
    assert len(game.query("select 1 from records where kind = 'item-secret'")) == 2
    assert (await secret_of(ref, "Key"), await secret_of(ref, "Map")) == (["first"], ["third"])


@pytest.mark.parametrize(
    ("command", "options", "shown"),
    [
        ("/item add", {"name": "Idol ||MARK, of gold||", "character": "Maud"}, "gains Idol"),
        ("/loot", {"what": "5c ||MARK||, Gem (9c; red ||MARK||), ||MARK"}, "Gem (9c)"),
        (
            "/encounter start",
            {"foes": "2 monks ||MARK, and 3 more||, ||MARK||"},
            "Monk 1 and Monk 2",
        ),
        ("/call", {"stakes": "The floor tilts ||MARK||."}, "The floor tilts."),
        ("/call", {"stakes": "A creak ||MARK", "character": "Bram"}, "A creak"),
        ("/time remind", {"text": "Tide ||MARK||", "hours": 1}, "Day 1"),
    ],
)
async def test_bars_are_the_referees_wherever_typed(game, ref, ann, command, options, shown):
    await game.give(ann)
    await ann.run("/party hire name:Bram")
    assert (await ref.run(command, **options)).private
    await ref.run("/time pass hours:2")
    await ref.run("/session end")
    for line in "/sheet", "/party stash", "/waiting", "/catchup", "/journal export":
        await ann.run(line)
    assert any(shown in card.text for card in ann.seen) and "MARK" not in everything(ann)
    assert "MARK" in str((await ref.run("/journal export")).files)


async def test_a_player_gives_an_item_no_secret(game, ann):
    await game.give(ann)
    assert "Only a referee" in (await ann.run("/item add", name="Idol ||gold||")).text
    assert (await game.sheet(ann))["items"] == []


async def test_the_secrets_of_a_foe_are_on_its_panel_and_go_with_its_gear(game, ref, ann):
    await game.give(ann)
    await ref.run("/npc new", name="Reeve", hd=1, gear="Ring ||warm||, Ring ||icy||, ||Tattoo||")
    await ref.run("/encounter start", foes="Reeve ||a spy||, lurker ||4hd||")
    panel = await ref.press(ann.seen[-1], "Referee")
    assert "Lurker: 4 traits left" in panel.text and "a spy" in panel.text
    await ref.pick(panel, "Reeve", menu=-1)
    assert "icy" in panel.text and "Tattoo" in panel.text
    await ref.press(panel, "Defeat")
    await ref.run("/encounter end")
    await ann.pick(ann.seen[-1], "Ring", "Ring #2")
    assert (await secret_of(ref, "Ring"), await secret_of(ref, "Ring #2")) == (["warm"], ["icy"])
    assert not [
        word for word in (" warm", " icy", "Tattoo", "spy", "4hd") if word in everything(ann)
    ]
