import asyncio
import io
import os
import subprocess
import sys
from contextlib import aclosing
from pathlib import Path as FilePath

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from rich.console import Console

from bot.terminal.completion import Completions
from bot.terminal.lines import read_line
from bot.terminal.play import at_prompt, from_script
from bot.terminal.screen import Screen
from bot.terminal.session import Session
from cogs.catalogue import all_commands
from cogs.core.dispatcher import Dispatcher
from data.store.store import Store
from rules.refusal import Refusal

COMMANDS = all_commands()
ROOT = FilePath(__file__).parents[2]


@pytest.fixture
async def path(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with aclosing(await Store.open(database)) as store:
        yield Dispatcher(store, lambda sides: sides)


def screen():
    return Screen(Console(file=io.StringIO(), width=76))


async def play(path, *lines):
    shown = screen()
    await from_script(path, shown, lines)
    return shown.console.file.getvalue()


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("/save luck:3", {"luck": 3}),
        ("/SAVE Luck: 3 reason: a leap: over fire", {"luck": 3, "reason": "a leap: over fire"}),
        ("/save luck:3 advantage", {"luck": 3, "advantage": True}),
        ("/hero gain 2 XP and KEY", {"what": "2 XP and KEY"}),
        ("/hero gain 1 WARD 1 XP", {"what": "1 WARD 1 XP"}),
        ('/hero gain "Bow and arrows"', {"what": '"Bow and arrows"'}),
        ("/hero gain Red key 2", {"what": "Red key", "amount": 2}),
        ("/hero lose -3 Vigor, KEY living:true", {"what": "-3 Vigor, KEY", "living": True}),
        ("/hit @ 5", {"difficulty": 5}),
        ("/save adv", {"advantage": True}),
        ('/save reason:"bad luck:3"', {"reason": "bad luck:3"}),
        ("/roll 2d6 + 1 private", {"dice": "2d6 + 1", "private": True}),
        ("/roll attack: d20+5; damage: d8", {"dice": "attack: d20+5; damage: d8"}),
        ("/roll 3#d20 # 2d6 goblins: run", {"dice": "3#d20 # 2d6 goblins: run"}),
        ("/roll (1d6 [fire] + 2) * 3", {"dice": "(1d6 [fire] + 2) * 3"}),
        ("/roll 6 4d6 drop lowest 1", {"dice": "6 4d6 drop lowest 1"}),
        ("/coins give 1,000 to Maud the Red", {"amount": 1000, "to": "Maud the Red"}),
        ("/item add 3 iron spikes", {"name": "iron spikes", "quantity": 3}),
        ("/item give torches Osk 2", {"name": "torches", "to": "Osk", "quantity": 2}),
        ('/item add "Room 101"', {"name": "Room 101"}),
        ("/safety add spiders veil", {"topic": "spiders", "kind": "veil"}),
        ("/character new Cade random", {"name": "Cade", "random": True}),
        ("/time pass 2 days 1 hour", {"days": 2, "hours": 1}),
        ("/harm Dot", {"character": "Dot"}),
        ("/harm exh", {"kind": "exhaustion"}),
        ("/travel road pace:forced", {"terrain": "road", "pace": "forced march"}),
        ("/encounter start 3 redcaps, ogre", {"foes": "3 redcaps, ogre"}),
    ],
)
def test_lines_as_people_type_them(line, given):
    assert read_line(line, COMMANDS)[1] == given


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/svae", "did you mean /save"),
        ("/item", "one more word"),
        ("/save luck:lots", "whole number"),
        ("/save lcuk:3", "cannot tell which option"),
        ("/save advantage:maybe", "true or false"),
        ("/character import nowhere.json", "cannot read a file"),
    ],
)
def test_lines_that_cannot_be_read(line, cause):
    with pytest.raises(Refusal, match=cause):
        read_line(line, COMMANDS)


async def test_a_script_fills_forms_and_presses_by_number_or_label(path):
    form = "/character new", "Maud", "she/her", "", "nimble", "Cudgel"
    shown = await play(path, *form, "1 2 26", "# a comment", "/save", "99", "inj", "2", "/sheet")
    assert "Nothing has the number 99" in shown
    assert "Cudgel is broken" in shown
    assert all(item in shown.rpartition("/sheet")[2] for item in ("Nimble", "Backpack", "Sack"))


async def test_a_number_with_no_buttons_out_points_to_what_is_waiting(path):
    assert "No card has buttons left" in await play(path, "1")


async def test_players_take_turns_and_keep_their_secrets(path):
    shown = await play(
        path,
        *("/as Ann", "/character new random", "/npc list"),
        *("/as Referee", "/encounter start ogre", "Referee", "/as Ann", "1", "/cards"),
    )
    assert "Only a referee" in shown
    assert "private to another player" in shown
    assert "panel" not in shown.rpartition("/cards")[2]


async def test_files_go_to_the_current_folder_and_overwrite_nothing(path, tmp_path):
    export = "/character export"
    await play(path, "/character new Maud", export, export, "/coins add 1", export)
    assert sorted(file.name for file in tmp_path.glob("maud*")) == [
        "maud-sheet-2.json",
        "maud-sheet.json",
    ]
    assert "Coins 1" in await play(path, "/as Bob", "/character import maud-sheet-2.json")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("/coins s", ["/coins spend", "/coins split", "/coins stash"]),
        ("/save a", ["advantage:"]),
        ("/sheet character:m", ["Maud"]),
        ("/harm kind:e", ["exhaustion"]),
    ],
)
async def test_completion(path, typed, offered):
    await play(path, "/character new Maud")
    completions = Completions(Session(path, screen(), None))
    found = completions.get_completions_async(Document(typed), CompleteEvent())
    assert [each.text async for each in found] == offered


async def test_the_prompt_plays_and_keeps_its_history(path, tmp_path):
    shown = screen()
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("/character new\rMaud\r\r\r\r\r/quit\r")
        await asyncio.wait_for(at_prompt(path, shown), 60)
    assert "Played by Player" in shown.console.file.getvalue()
    assert "/character new" in (tmp_path / "state/rushlight/history").read_text()


@pytest.mark.parametrize(("typed", "shows"), [("/odds", "Chances"), ("/quit", "Cancelled")])
async def test_a_command_typed_into_a_form_is_not_taken_for_an_answer(path, typed, shows):
    shown = screen()
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text(f"/character new\r{typed}\r/sheet\r/quit\r")
        await asyncio.wait_for(at_prompt(path, shown), 60)
    assert shows in (said := shown.console.file.getvalue()) and "no adventurer yet" in said


async def test_a_first_save_does_not_print_the_sheet_again(path):
    said = await play(path, "/save", "Roll me an adventurer", "Roll a save")
    assert said.count("Played by Player") == 1 and "Failure" in said


async def test_pages_of_help_do_not_crowd_out_an_open_card(path):
    pages = [f"/help {topic}" for topic in ("saves", "harm", "rest", "dice", "sheets")]
    recalled = (await play(path, "/character new Maud", *pages, "/cards")).partition("> /cards")[2]
    assert "Played by Player" in recalled and recalled.count("As a player, I want to…") == 1


@pytest.mark.parametrize(("height", "map_first"), [(24, True), (200, False)])
async def test_on_a_short_screen_the_words_stay_beside_the_buttons(path, height, map_first):
    shown = Screen(Console(file=io.StringIO(), width=36, height=height, force_interactive=True))
    await from_script(path, shown, ["/help", "Run the starter adventure", "Enter"])
    said = shown.console.file.getvalue()
    assert (said.index("@ the party") < said.index("Pegs, oilskins")) == map_first


@pytest.mark.parametrize(
    ("saved", "console"), [("utf-8", "utf-8"), ("utf-16", "ascii"), ("utf-8-sig", "cp1252")]
)
def test_with_no_token_a_piped_script_is_played_on_any_console(tmp_path, saved, console):
    done = subprocess.run(
        [sys.executable, "-m", "bot"],
        input="/character new 龍 Zoë\r\n/coins add 2\r\n".encode(saved),
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": console},
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    assert f"Coins 0 {'→' if console == 'utf-8' else '->'} 2" in done.stdout.decode(console)
    assert b"DISCORD_TOKEN" in done.stderr
    assert (tmp_path / "share/rushlight/rushlight.db").exists()


async def test_the_start_of_a_label_presses_it_on_any_card_of_the_last_answer(path):
    shown = await play(path, "/help", "Run the starter adventure", "Enter", "West")
    assert "does not match" not in shown and "Pan house" in shown.rpartition("> West")[2]


async def test_a_split_party_plays_in_a_thread(path):
    players = "/as Ann", "/character new Maud", "/as Bob", "/character new Osk", "/as Referee"
    split = "/thread cellar", "/party show", "Split the party", "Osk", "/say A draught"
    said = await play(path, *players, *split, "/thread", "/call", "/as Ann", "/catchup")
    assert "Osk goes on alone" in said
    among_the_rest = said.partition("You are in no thread")[2]
    assert "Maud" in among_the_rest and "draught" not in among_the_rest
    assert "to roll" not in "".join(line for line in among_the_rest.split("\n") if "Osk" in line)
