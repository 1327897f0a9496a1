"""What Discord's developer portal must say for Rushlight to work, and checking that it does."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
from discord import app_commands
from discord.gateway import ReconnectWebSocket

from bot.hosting.findings import Finding, note, ok, problem
from bot.hosting.settings import Settings
from rules.refusal import Refusal

ADDRESS = "https://discord.com/developers/applications"
# For boards and /safety pause. Commands and their replies need none.
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)

_WAIT = 30  # seconds for all of Discord's answers
_SPARE_LOGINS = 10
_TOO_MANY_REQUESTS = 429
_QUOTED = 300  # characters of Discord's reason, which may be a whole web page
_UNTRUSTED = (
    "Python does not trust the certificate that it was shown for Discord. On a Mac, run "
    "“Install Certificates.command” in Python's folder under Applications. Elsewhere, check the "
    "clock and install ca-certificates, or set SSL_CERT_FILE to your proxy's certificate. "
    "Then start Rushlight again."
)
_NO_GUILD_INSTALL = (
    "Rushlight cannot be added to a server; on the Installation page, tick Guild Install."
)

# There is no voice here, so its missing libraries deserve no warning.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Unreachable(Refusal):
    """A failure to reach Discord that may pass by itself."""


@contextmanager
def explaining() -> Iterator[None]:
    """Turn a failure to reach Discord, or to log in, into a sentence for the host."""
    try:
        yield
    except discord.LoginFailure:
        raise Refusal(
            f"Discord rejected DISCORD_TOKEN; reset it on your application's Bot page at "
            f"{ADDRESS} and put the new one in .env."
        ) from None
    except discord.ConnectionClosed as closed:
        raise Refusal(
            f"Discord closed the connection (code {closed.code}); check DISCORD_TOKEN, "
            "SHARD_COUNT and SHARD_IDS."
        ) from None
    except app_commands.CommandSyncFailure as error:
        raise Refusal(
            "Discord refused Rushlight's commands, and waiting will not help; upgrade Rushlight, "
            f"or report this: {' '.join(str(error).split())}"
        ) from None
    except discord.HTTPException as error:
        if isinstance(error, discord.DiscordServerError) or error.status == _TOO_MANY_REQUESTS:
            raise Unreachable(
                f"Discord answered with error {error.status}; see discordstatus.com."
            ) from None
        raise Refusal(
            f"Discord refused a request with error {error.status} (code {error.code}); run "
            f"“rushlight doctor --discord”. It said: {' '.join(error.text.split())[:_QUOTED]}"
        ) from None
    except aiohttp.ClientConnectorCertificateError:
        raise Unreachable(_UNTRUSTED) from None
    # discord.py lets ReconnectWebSocket out if a connection drops during its handshake.
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound, ReconnectWebSocket):
        raise Unreachable("Discord cannot be reached; check the network.") from None


def invite(application: discord.AppInfo) -> str:
    return discord.utils.oauth_url(application.id, permissions=_PERMISSIONS)


def require_guild_install(application: discord.AppInfo) -> None:
    if application.user_integration_config and not application.guild_integration_config:
        raise Refusal(_NO_GUILD_INSTALL)


def require_logins(starts: discord.SessionStartLimits) -> None:
    """A supervisor that restarts a failing bot at once must not cost the host their token."""
    if starts.remaining <= _SPARE_LOGINS:
        raise Refusal(
            f"Only {starts.remaining} of the day's {starts.total:,} logins are left, and Discord "
            "resets a token that uses them all; find what keeps restarting the bot, and start it "
            f"again in {math.ceil(starts.reset_after / 60_000):,} minutes."
        )


async def examine(settings: Settings) -> list[Finding]:
    """Only reads. It opens no session, so a bot that is running is not disturbed."""
    with explaining():
        async with (
            asyncio.timeout(_WAIT),
            discord.AutoShardedClient(intents=discord.Intents.none()) as client,
        ):
            await client.login(settings.token)
            starts = await client.fetch_session_start_limits()
    application = client.application
    assert application
    findings = [
        ok(f"Discord takes the token. Its settings are at {ADDRESS}/{application.id}"),
        *_general(application),
        *_guild_install(application),
        *_user_install(application),
    ]
    try:
        require_logins(starts)
    except Refusal as reason:
        findings.append(problem(str(reason)))
    return [*findings, ok(f"This link invites it to a server: {invite(application)}")]


def _general(application: discord.AppInfo) -> Iterator[Finding]:
    if application.interactions_endpoint_url:
        yield problem(
            "Discord sends every command to a web address and none to Rushlight; on the General "
            "Information page, clear Interactions Endpoint URL."
        )
    if application.bot_require_code_grant:
        yield problem(
            "No invite can add the bot to a server; on the Bot page, turn off Requires OAuth2 "
            "Code Grant."
        )
    if not application.bot_public:
        yield note(
            "Only its owner can invite it; to let others, turn on Public Bot on the Bot page."
        )
    if application.custom_install_url:
        yield note(
            "Its Add App button opens a custom address, which I have not checked; for the settings "
            "below to apply there, choose Discord Provided Link on the Installation page."
        )


def _guild_install(application: discord.AppInfo) -> Iterator[Finding]:
    try:
        require_guild_install(application)
    except Refusal as reason:
        yield problem(str(reason))
        return
    config = application.guild_integration_config
    # An application from before user installs has only the older field.
    defaults = (config and config.oauth2_install_params) or application.install_params
    if not defaults:
        yield note("Guild Install has no default settings, so invite it by the link below.")
    elif "bot" not in defaults.scopes:
        yield problem(
            "Add App installs the commands without the bot, so boards and /safety pause cannot "
            "post; on the Installation page, under Guild Install, add the scope “bot” and these "
            f"permissions: {_named(_PERMISSIONS)}."
        )
    elif (lacking := _PERMISSIONS & ~defaults.permissions) and not (
        defaults.permissions.administrator
    ):
        yield problem(
            "Boards and /safety pause may be unable to post; on the Installation page, under "
            f"Guild Install, add these permissions: {_named(lacking)}."
        )
    else:
        yield ok("Guild Install asks for the scopes and permissions that Rushlight needs.")
    if defaults and (spare := _named(defaults.permissions & ~_PERMISSIONS)):
        yield note(f"Guild Install asks for permissions that Rushlight never uses: {spare}.")


def _user_install(application: discord.AppInfo) -> Iterator[Finding]:
    config = application.user_integration_config
    if not config:
        yield note(
            "Players cannot add Rushlight to their own accounts; to let them, tick User Install "
            "on the Installation page and restart the bot."
        )
    elif not config.oauth2_install_params:
        yield note(
            "User Install has no default settings; for players to find it under Add App, choose "
            "Discord Provided Link on the Installation page."
        )
    elif "applications.commands" not in config.oauth2_install_params.scopes:
        yield problem(
            "A player who adds Rushlight to their account gets no commands; on the Installation "
            "page, under User Install, add the scope “applications.commands”."
        )
    else:
        yield ok("User Install asks for the scope that Rushlight needs.")


def _named(permissions: discord.Permissions) -> str:
    # discord.py lists View Channels under its old name.
    names = ("view_channels" if name == "read_messages" else name for name, on in permissions if on)
    return ", ".join(name.replace("_", " ").title() for name in names).replace(" In ", " in ")
