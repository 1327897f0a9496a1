"""What the party knows: how play fills it, and who may read and change it."""

import pytest

from data.records.lore import Lore
from rules import limits
from tests.documents import png
from tests.standin import File


async def lore(member, name=None):
    return await (member.run("/lore show", name=name) if name else member.run("/lore show"))


async def test_whoever_speaks_is_remembered_once_with_their_first_words(game, ref, ann):
    await ref.run("/time pass days:2")
    await game.give(ann, name="Maud")
    await ref.run("/npc new name:Hob description:A vampire wants:Blood")
    assert "Hob" not in (await lore(ann)).text
    await ref.run("/say as:hob text:Rooms are a penny. ||He lies.||")
    for line in "/say as:Hob text:Mind the step.", "/say as:Maud text:Hm.", "/say text:Rain.":
        await ref.run(line)
    await ref.run("/say", text="Psst", to=ann, **{"as": "The ghost"})
    listed = await lore(ann)
    assert listed.private and listed.options == ["Hob"]
    card = await ann.pick(listed, "Hob")
    assert card.text == "Person\nHob\nRooms are a penny.\nSession 1, day 3"
    assert "A vampire\nWants Blood" in (await lore(ref, "Hob")).text


async def test_taking_back_a_speech_takes_back_the_meeting(ref, ann):
    await ref.run("/say as:Hob text:Oops")
    await ref.run("/undo")
    assert "Hob" not in (await lore(ann)).text


async def test_a_rumour_is_known_once_revealed_and_its_truth_is_not(ref, ann):
    await ref.run("/table new name:Inn gossip entries:Fire ||False||; Fire ||False||")
    await ref.run("/table new name:Weather entries:Fog; Fog")
    await ref.press(await ref.run("/table roll name:Weather private:true"), "Reveal")
    rolled = await ref.run("/table roll name:Inn gossip private:true")
    assert (await lore(ann)).options == []
    await ref.press(rolled, "Reveal")
    assert (await lore(ann)).options == ["Fire"]
    assert "False" not in (await lore(ann, "Fire")).text
    assert "False" in (await lore(ref, "Fire")).text


async def test_a_quest_is_given_and_finished_by_the_referee(ref, ann):
    given = await ref.run("/lore add name:Find the bell kind:quest text:Hob pays 50c")
    assert not given.private and given.text == "Open quest\nFind the bell\nHob pays 50c"
    await ref.run("/say as:Hob text:Well?")
    assert (await lore(ann)).text.index("Find the bell") < (await lore(ann)).text.index("People")
    theirs, card = await ann.press(given, "Open in the lore"), await lore(ref, "bell")
    assert "Finish" not in theirs.buttons and theirs.options == ["Hob"]
    id = await id_of(ref, "Find the bell")
    refused = await ann.forge(f"lore-finish:{id}:1")
    assert refused.text == (await ann.run("/ask question:Done?")).text  # as any referee's act
    await ref.press(card, "Finish")
    assert ann.seen[-1].text.startswith("Quest, done in session 1\nFind the bell")
    listed = await lore(ann)
    assert "Open quests" not in listed.text
    assert "Find the bell: Hob pays 50c · *done*" in (await ann.press(listed, "Quests (1)")).text


async def id_of(ref, name):
    menus = (await lore(ref)).enabled({3})
    return next(o["value"] for menu in menus for o in menu["options"] if o["label"] == name)


async def test_an_entry_with_only_a_secret_waits_for_reveal(ref, ann):
    card = await ref.run("/lore add name:The Choir kind:faction secret:They drown people")
    id = await id_of(ref, "The Choir")
    assert (await ref.run("/lore add name:The Choir")).private
    assert card.private and "Choir" not in (await lore(ann)).text
    assert await ann.complete("/lore show", "name") == []
    for action in "entry", "edit", "delete":
        refusals = [(await ann.forge(f"lore-{action}:{each}")).text for each in (id, 5)]
        assert refusals[0] == refusals[1]
    await ann.run("/lore add name:the choir kind:faction text:A guess")
    assert "drown" not in str([each.payload for each in ann.seen])
    await ref.press(card, "Reveal")
    assert (await lore(ann)).options == ["The Choir"]
    assert "drown" not in (told := (await lore(ann, "choir")).text) and "Ann: A guess" in told
    await ref.press(card, "Reveal the secret")
    assert "They drown people" in (await lore(ann, "choir")).text


async def test_an_npcs_description_is_told_by_one_press(ref, ann):
    await ref.run("/npc new name:Hob description:The innkeeper ||and a spy||")
    await ref.run("/say as:Hob text:Well?")
    await ref.press(await lore(ref, "Hob"), "Reveal the description")
    assert "Hob: The innkeeper\n" in (await lore(ann)).text


async def test_lore_stays_where_it_came_up(server, ref, ann, bob):
    cellar = server.channel("cellar")
    await ref.at(cellar).run("/say as:Hob text:I did it")
    await bob.at(cellar).run("/lore add name:Hob text:The murderer")
    assert "Hob" not in (await lore(ann)).text
    assert (await bob.run("/lore add name:Hob text:Shh")).private
    await ref.run("/say as:Hob text:Good day")
    told = (await lore(ann, "Hob")).text
    assert "Good day" in told and "I did it" not in told and "murderer" not in told
    assert "I did it" in (await lore(bob, "Hob")).text


async def test_the_referees_words_stay_where_they_were_told(server, ref, ann):
    thread = server.general.thread(private=True)
    await ref.run("/lore add name:Hob kind:person text:The host secret:A spy")
    aside = ref.at(thread)
    await aside.run("/lore add name:Hob text:Has a knife")
    await aside.press(await lore(aside, "Hob"), "Reveal the secret")
    await aside.run("/lore add name:Nan kind:person text:A witch")
    await ref.run("/say as:Nan text:Good day")
    assert (await lore(ann, "Hob")).text == "Person\nHob\nThe host\nSession 1, day 1"
    assert "witch" not in (await lore(ann, "Nan")).text
    assert "Has a knife A spy" in (await lore(ann.at(thread), "Hob")).text
    await ref.press(await lore(ref, "Nan"), "Reveal")
    assert "witch" in (await lore(ann, "Nan")).text


async def test_a_players_words_are_theirs_to_change_and_erase(ref, ann, bob):
    await ref.run("/say as:Hob text:Well?")
    await ann.run("/lore add name:Hob text:Owes us")
    await ann.run("/lore add name:Hob text:a mule")
    await ann.run("/lore add name:Ann's plan kind:quest")
    assert "Ann: Owes us a mule" in (await lore(bob, "Hob")).text
    form = await bob.press(await lore(bob, "Hob"), "Add a note")
    assert list(form.fields) == ["text"]
    await bob.submit(form, text="Two mules")
    await bob.press(await lore(bob, "Hob"), "Delete my note")
    await bob.run("/undo")
    await ann.press(await lore(ann, "plan"), "Finish")
    await ann.press(await ann.run("/privacy erase"), "Erase")
    assert (await lore(bob)).options == ["Hob"] and "plan" not in (await lore(ref)).text
    assert (await lore(bob, "Hob")).text.endswith("day 1\nBob: Two mules")


async def test_a_player_deletes_only_their_own_note(ref, ann, bob):
    await ref.run("/say as:Hob text:Well?")
    await ann.run("/lore add name:Hob text:Owes us")
    assert "no note" in (await bob.forge(f"lore-delete:{await id_of(ref, 'Hob')}")).text
    await bob.run("/lore add name:Hob text:Two mules")
    await bob.press(await lore(bob, "Hob"), "Delete my note")
    assert (await lore(bob, "Hob")).text.endswith("day 1\nAnn: Owes us")


async def test_the_referee_edits_and_nothing_is_overwritten_unasked(ref, ann):
    await ref.run("/lore add name:Staithe text:A port")
    await ref.run("/lore add name:staithe text:with no sea ||yet||")
    await ref.run("/lore add name:Quay kind:place")
    form = await ref.press(await lore(ref, "Staith"), "Edit")
    assert "already" in (await ref.submit(form, name="quay", kind="Place")).text
    form = await ref.press(await lore(ref, "Staithe"), "Edit")
    assert "yet" in (await ref.submit(form, name="Old Staithe", kind="Place")).text
    assert (await lore(ann, "old")).text.startswith("Place\nOld Staithe\nA port with no sea\nSes")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/lore add name:Hob secret:x", "Only a referee"),
        ("/lore add name:Hob text:a ||b||", "cannot keep a secret"),
        ("/lore show name:Nobody", "has no “Nobody”"),
    ],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(ref, ann, line, cause):
    refused = await ann.run(line)
    assert refused.private and cause in refused.text and (await lore(ref)).options == []


async def test_a_full_lore_does_not_stop_play(ref, monkeypatch):
    monkeypatch.setattr(limits, "LORE", 1)
    monkeypatch.setattr(Lore, "most", 1)
    for name in "Hob", "Nan":
        assert not (await ref.run(f"/say as:{name} text:Hello")).private
    assert "The lore is full" in (await lore(ref)).text
    assert "The limit is 1" in (await ref.run("/lore add name:Nan")).text


async def test_the_referee_is_told_when_a_full_lore_misses_something(ref, ann, monkeypatch):
    def told(member):
        return [each for each in member.seen if "The lore is full" in each.text]

    monkeypatch.setattr(limits, "LORE", 1)
    assert "The lore is full" not in (await ref.run("/screen")).text
    for _ in range(2):
        await ref.run("/say as:Hob text:Hello")
    assert not told(ref)
    await ref.run("/say as:Nan text:Hello")
    (notice,) = told(ref)
    assert notice.private and "deletes some from" in notice.text and not told(ann)
    assert "The lore is full" in (await ref.run("/screen")).text  # for what players' moves miss


async def test_a_long_list_reaches_every_entry(ref, ann):
    for number in range(27):
        await ref.run(f"/say as:Monk {number} text:Peace")
    people = await ann.press(await lore(ann), "People (27)")
    assert len(people.options) == 25
    assert (await ann.press(people, "2 more")).options == ["Monk 1", "Monk 0"]


async def test_a_face_is_known_only_where_it_was_met(server, ref, ann, no_workers):
    await ref.run("/npc new name:Baron", portrait=File("baron.png", png()))
    await ref.run("/lore add name:Baron text:Nobody has seen his face")
    await ref.at(server.channel("screen")).run("/say as:Baron text:Soon.")
    assert (await lore(ref, "Baron")).pictures and not (await lore(ann, "Baron")).pictures
    await ref.run("/say as:Baron text:Good evening.")
    assert (await lore(ann, "Baron")).pictures


async def test_a_secret_that_is_also_the_description_has_one_button(ref):
    await ref.run("/npc new name:Hob description:A vampire")
    card = await ref.run("/lore add name:Hob secret:A vampire")
    assert card.buttons[:3] == ["Reveal", "Reveal the secret", "Edit"]
