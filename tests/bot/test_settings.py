"""Settings, and `.env` as people, Windows and editors save it."""

from pathlib import Path

import pytest

from bot.hosting.settings import NAMES, Settings
from rules import limits
from rules.refusal import Refusal

EXAMPLE = Path(__file__).parents[2] / ".env.example"
PLAIN = "# Zoë’s bot\nDISCORD_TOKEN=a.b.c\nRATE_LIMIT=7\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content):
        Path(".env").write_bytes(content.encode() if isinstance(content, str) else content)
        return Settings.load()

    return load


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(each) for each in ("utf-8", "utf-8-sig", "utf-16")),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "\n\n  discord_token = a.b.c  \n\tRATE_LIMIT=7 # a comment",
        "export DISCORD_TOKEN='a.b.c'\nexport RATE_LIMIT=\"7\"",
        "DISCORD_TOKEN=Bot a.b.c\nRATE_LIMIT=7",
        "DISCORD_TOKEN=<a.b.c>\nRATE_LIMIT=7",
        "DISCORD_TOKEN=\n" + PLAIN + PLAIN,
        PLAIN + 'ANOTHER_PROGRAMS="two\nlines"',
        PLAIN + "ANOTHER_PROGRAMS='one\nRATE_LIMIT=9\n' # it's theirs",
        '# OLD="unclosed\n' + PLAIN + "ANOTHER_PROGRAMS=${DATABASE_URL}",
    ],
)
def test_however_it_was_saved(load, content, caplog):
    settings = load(content)
    assert (settings.token, settings.rate_limit, caplog.text) == ("a.b.c", 7, "")


@pytest.mark.parametrize("quote", ["", "'"])
@pytest.mark.parametrize("value", [r"C:\new\table\rushlight.db", "postgresql://u:p#${x}$y@h/d"])
def test_values_are_taken_as_typed(load, quote, value):
    assert load(f"DATABASE_URL={quote}{value}{quote}").database == value


def test_a_network_path(load):
    assert load(r"DATABASE_URL=\\nas\a.db").database == r"\\nas\a.db"


@pytest.mark.parametrize(
    "line",
    [
        "set DATABASE_URL=hushed",
        '$env:DATABASE_URL = "hushed"',
        '"DATABASE_URL=hushed"',
        "DATABASE_URL: hushed",
        "DATABASE_URL",
        'DATABASE_URL="hushed',
        "DATABASE_URL=“hushed”",
        "DATABASE_URL=hushed\u200b",
        r'DATABASE_URL="C:\hushed\new.db"',
        r"DATABASE_URL='\\hushed\a.db'",
    ],
)
def test_a_misread_line_never_means_another_database(load, line, caplog):
    with pytest.raises(Refusal, match=r"DATABASE_URL in \.env") as refusal:
        load(PLAIN + line)
    assert "hushed" not in str(refusal.value) + caplog.text


@pytest.mark.parametrize(
    ("database", "kept"),
    [("", 7), ("a.db", 7), ("sqlite:///a.db", 7), ("postgres://h/d", 0), ("postgresql+x://h", 0)],
)
def test_only_sqlite_is_backed_up_by_default(load, database, kept):
    assert load(f"DATABASE_URL={database}").backups_kept == kept


@pytest.mark.parametrize("ids", ["0,2", "2, 0,", "0 2", "0;2", "[0, 2]"])
def test_lists_of_shards(load, ids):
    settings = load(f"SHARD_COUNT=4\nSHARD_IDS={ids}")
    assert (settings.shard_count, settings.shard_ids) == (4, [0, 2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("DISCORD_TOKEN=hushed token", "stray character"),
        (PLAIN.encode() * 9 + "LOG_LEVEL=hushed".encode("utf-16"), "UTF-8"),
        (PLAIN.encode() * 9 + "LOG_LEVEL=hushed".encode("utf-16-le"), "two encodings"),
        (b"{\\rtf1 DISCORD_TOKEN=hushed}", "rich text"),
        pytest.param("#" * (limits.ENV_FILE + 1), "The limit is", id="too long"),
        ("RATE_LIMIT=-1", "RATE_LIMIT"),
        pytest.param("RATE_LIMIT=" + "9" * 5000, "RATE_LIMIT", id="absurd"),
        ("LOG_LEVEL=loud", "LOG_LEVEL"),
        ("SHARD_IDS=0", "SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=1,2", "SHARD_COUNT"),
    ],
)
def test_what_cannot_be_read_is_named_but_not_quoted(load, content, cause, caplog):
    with pytest.raises(Refusal, match=cause) as refusal:
        load(content)
    assert "hushed" not in str(refusal.value)
    assert not caplog.text


def test_a_misspelt_name_is_pointed_out(load, caplog):
    load("DATABSE_URL=hushed")
    assert "Is it DATABASE_URL?" in caplog.text
    assert "hushed" not in caplog.text


def test_the_environment_wins_unless_it_is_empty(load, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "x.y.z")
    monkeypatch.setenv("RATE_LIMIT", " ")
    settings = load(PLAIN)
    assert (settings.token, settings.rate_limit) == ("x.y.z", 7)
    assert "x.y.z" not in repr(settings)


def test_the_example_names_every_setting_and_changes_none(load):
    example = EXAMPLE.read_text(encoding="utf-8")
    assert all(f"{name}=" in example for name in NAMES)
    assert load(example) == load("")
