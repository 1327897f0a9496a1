"""`rushlight doctor --discord`, against the stand-in's developer portal."""

import pytest

from bot.discord import app_setup
from bot.hosting.settings import Settings
from rules.refusal import Refusal

VIEW, SEND, ATTACH, THREADS, ADMINISTRATOR, BAN = 1 << 10, 1 << 11, 1 << 15, 1 << 38, 8, 4
NEEDED = VIEW | SEND | ATTACH | THREADS


def defaults(permissions, scopes=("applications.commands", "bot")):
    return {"scopes": list(scopes), "permissions": str(permissions)}


@pytest.fixture
def remarks(discord):
    """All that is not “ok”, in a portal that starts out right."""
    discord.install_defaults[0] = defaults(NEEDED)

    async def remarks():
        findings = await app_setup.examine(Settings("", discord.token))
        assert {method for method, _ in discord.requests} == {"GET"}
        assert (discord.gateway.identifies, discord.breaches) == (0, [])
        return [str(each) for each in findings if each.verdict != "ok"]

    return remarks


async def test_it_says_what_to_change_and_then_passes(discord, process):
    doctor = await process().spawn("doctor", "--discord")
    assert await doctor.wait() == 1
    (line,) = (line for line in doctor.output.splitlines() if line.startswith("PROBLEM"))
    assert "add the scope “bot” and these permissions: View Channels, Send Messages, " in line
    discord.install_defaults[0] = defaults(NEEDED)
    await doctor.spawn("doctor", "--discord")
    assert await doctor.wait() == 0
    assert f"permissions={NEEDED}" in doctor.output
    assert discord.token not in doctor.output
    assert not doctor.database.exists()


async def test_without_the_flag_it_asks_discord_nothing(discord, process):
    assert await (await process().spawn("doctor")).wait() == 0
    assert discord.requests == []


@pytest.mark.parametrize(
    ("kind", "given", "verdict", "words"),
    [
        (0, defaults(SEND | ATTACH), "PROBLEM", ": View Channels, Send Messages in Threads."),
        (0, defaults(NEEDED | BAN), "note", "never uses: Ban Members."),
        (0, defaults(ADMINISTRATOR, ["bot"]), "note", "never uses: Administrator."),
        (0, None, "note", "Guild Install has no default settings"),
        (1, defaults(0, []), "PROBLEM", "under User Install, add the scope"),
        (1, None, "note", "User Install has no default settings"),
    ],
)
async def test_default_install_settings(discord, remarks, kind, given, verdict, words):
    assert await remarks() == []
    discord.install_defaults[kind] = given
    if not given:
        del discord.install_defaults[kind]
    (remark,) = await remarks()
    assert remark.startswith(verdict)
    assert words in remark


@pytest.mark.parametrize(
    ("switch", "value", "verdict", "words"),
    [
        ("installs", {1}, "PROBLEM", "tick Guild Install"),
        ("installs", {0}, "note", "tick User Install"),
        ("logins_left", 3, "PROBLEM", "again in 240 minutes"),
        ("application", {"interactions_endpoint_url": "https://a.test"}, "PROBLEM", "Endpoint"),
        ("application", {"bot_require_code_grant": True}, "PROBLEM", "Code Grant"),
        ("application", {"bot_public": False}, "note", "Public Bot"),
        ("application", {"custom_install_url": "https://a.test"}, "note", "custom address"),
    ],
)
async def test_the_portals_other_settings(discord, remarks, switch, value, verdict, words):
    setattr(discord, switch, value)
    (remark,) = await remarks()
    assert remark.startswith(verdict)
    assert words in remark


async def test_an_application_from_before_user_installs(discord, remarks):
    discord.application = {"integration_types_config": {}, "install_params": defaults(NEEDED)}
    (remark,) = await remarks()
    assert "tick User Install" in remark


async def test_a_rejected_token(discord, remarks):
    discord.reject_token()
    with pytest.raises(Refusal, match="rejected DISCORD_TOKEN"):
        await remarks()


async def test_no_answer(discord, remarks, monkeypatch):
    monkeypatch.setattr(app_setup, "_WAIT", 0.1)
    discord.hold("login")
    with pytest.raises(Refusal, match="cannot be reached"):
        await remarks()


@pytest.mark.parametrize(
    ("switch", "value", "words"),
    [("installs", {1}, "tick Guild Install"), ("logins_left", 10, "Only 10 of the day's")],
)
async def test_the_bot_says_the_same_and_does_not_connect(discord, process, switch, value, words):
    setattr(discord, switch, value)
    bot = await process().spawn()
    assert await bot.wait() == 1
    (line,) = bot.output.splitlines()
    assert words in line
    assert discord.gateway.identifies == 0
