"""The HTTP routes."""

import base64
import json
import re
import time

from aiohttp import web

from tests.standin import limits
from tests.standin.exchanges import UPDATE
from tests.standin.faults import Refused
from tests.standin.places import ATTACH, SEND, VIEW

ROUTES = []


def route(method, path, *kinds):
    def register(handler):
        ROUTES.append((method, re.compile(path.replace("*", "([^/]+)")), kinds, handler))
        return handler

    return register


def reply(body, status=200):
    if body is None:
        return web.Response(status=204)
    if isinstance(body, bytes):
        return web.Response(body=body)
    # discord.py wants this exact type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


async def serve(discord, request):
    if request.path.rstrip("/") == "/gateway":
        return await discord.gateway.serve(request)
    discord.busy += 1
    path = request.path.removeprefix("/api/v10")
    exchange = next(filter(None, map(discord.exchanges.get, path.split("/"))), None)
    try:
        return reply(await _answer(discord, request, path, exchange))
    except Refused as error:
        if error.breach:
            discord.breaches.append(error.reason)
        return reply(error.to_json(), error.status)
    except ConnectionError:  # the bot was killed in mid-request
        return web.Response(status=400)
    finally:
        discord.busy -= 1
        discord.active_at = time.monotonic()
        if exchange and path.startswith("/webhooks"):
            exchange.continued.set()


async def _answer(discord, request, path, exchange):
    kinds, handler, arguments = _find(request.method, path)
    body, files = await _read(request)
    discord.requests.append((request.method, path))
    discord.uploaded += files
    authorization = request.headers.get("Authorization")
    if path.startswith(("/webhooks", "/interactions")):
        if exchange is None:
            raise Refused(404, 10015, f"{path} names no interaction")
        if "callback" in kinds and body["type"] == UPDATE:
            kinds = (*kinds, "update")
    elif "download" not in kinds and authorization != f"Bot {discord.accepted_token}":
        raise Refused(401, 0, "401: Unauthorized", breach=False)
    fault = discord.faults.take(*kinds)
    if fault:
        if exchange:
            exchange.disturbed = True
        await fault.wait()
    if fault and fault.error and not fault.applied:
        if exchange and fault.error.status < 429:  # discord.py will not try again
            exchange.answered.set()
        raise fault.error
    if files:
        _require_uploads(exchange.channel if exchange else discord.channels[int(arguments[0])])
    result = handler(exchange or discord, body, files, *arguments)
    if fault and fault.error:
        raise fault.error
    return result


def _require_uploads(channel):
    if channel.server and channel.server.uploads_limited:  # the documentation gives no status
        reason = "Access to file uploads has been limited for this guild"
        raise Refused(403, 400001, reason, breach=False)


def _find(method, path):
    for route_method, pattern, kinds, handler in ROUTES:
        if route_method == method and (found := pattern.fullmatch(path)):
            return kinds, handler, found.groups()
    raise Refused(404, 0, f"the stand-in has no route {method} {path}")


async def _read(request):
    if request.content_type != "multipart/form-data":
        return json.loads(await request.read() or "{}"), {}
    body, files = {}, {}
    # aiohttp stops at 1 MiB. With this much room, it is `limits` that names a file too large.
    async for part in await request.clone(client_max_size=10 * limits.FILE_SIZE).multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files


@route("GET", "/users/@me", "login")
def _user(discord, body, files):
    return discord.bot_user


@route("GET", "/oauth2/applications/@me")
def _application(discord, body, files):
    defaults = {k: {"oauth2_install_params": v} for k, v in discord.install_defaults.items()}
    return {
        "id": str(discord.application_id),
        "name": "Rushlight",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": discord.bot_user,
        "verify_key": "",
        "flags": 0,
        "integration_types_config": {str(k): defaults.get(k, {}) for k in discord.installs},
    } | discord.application


@route("GET", "/gateway/bot")
def _gateway(discord, body, files):
    starts = {"total": 1000, "remaining": discord.logins_left}
    starts |= {"reset_after": 14_400_000, "max_concurrency": 1}
    return {"url": discord.gateway_url, "shards": discord.shards, "session_start_limit": starts}


@route("GET", r"/applications/\d+/guilds/*/commands", "server")
def _server_commands(discord, body, files, server_id):
    """It needs the scope applications.commands there, which the scope bot includes."""
    for server in discord.servers:
        if server.id == int(server_id) and (server.has_bot or server.has_commands):
            return []
    raise Refused(403, 50001, "Missing Access", breach=False)


@route("PUT", r"/applications/\d+/commands", "register")
def _register(discord, body, files):
    Refused.if_any(limits.check_commands(body))
    if any(set(each.get("integration_types") or ()) - discord.installs for each in body):
        raise Refused(400, 50035, "integration_types: not enabled for this app", breach=False)
    common = {"application_id": str(discord.application_id), "version": "1", "description": ""}
    discord.commands = [common | each | {"id": str(discord.new_id())} for each in body]
    return discord.commands


def _emoji(discord, name):
    about = {"id": str(discord.emojis[name]), "name": name, "user": discord.bot_user, "roles": []}
    return about | {"require_colons": True, "managed": False, "animated": False, "available": True}


@route("GET", r"/applications/\d+/emojis", "emojis")
def _emojis(discord, body, files):
    return {"items": [_emoji(discord, name) for name in discord.emojis]}


@route("POST", r"/applications/\d+/emojis", "upload")
def _upload_emoji(discord, body, files):
    name, image = body["name"], base64.b64decode(body["image"].partition(";base64,")[2])
    Refused.if_any(limits.check_emoji(name, image))
    if name in discord.emojis:
        raise Refused(400, 50035, "name: already taken", breach=False)
    discord.emojis[name], discord.emoji_images[name] = discord.new_id(), image
    return _emoji(discord, name)


@route("POST", r"/interactions/\d+/[^/]+/callback", "callback")
def _callback(exchange, body, files):
    try:
        exchange.respond(body["type"], body.get("data") or {}, files)
    except Refused as error:
        if error.code == 50035:  # let the test fail now, on the breach, not at the deadline
            exchange.answered.set()
        raise
    about, resource = {"id": str(exchange.id), "type": exchange.kind}, {"type": body["type"]}
    if message := exchange.original:
        about["response_message_id"] = str(message.id)
        about["response_message_loading"] = message.loading
        about["response_message_ephemeral"] = message.private
        if body["type"] in (4, UPDATE):
            resource["message"] = message.to_json()
    return {"interaction": about, "resource": resource}


@route("POST", r"/webhooks/\d+/[^/]+", "followup")
def _follow_up(exchange, body, files):
    return exchange.follow_up(body, files).to_json()


@route("GET", r"/webhooks/\d+/[^/]+/messages/*", "fetch")
def _fetch_by_token(exchange, body, files, message_id):
    return exchange.find(message_id).to_json()


@route("PATCH", r"/webhooks/\d+/[^/]+/messages/*", "edit")
def _edit_by_token(exchange, body, files, message_id):
    message = exchange.find(message_id)
    Refused.if_any(message.edit(body, files))
    return message.to_json()


@route("DELETE", r"/webhooks/\d+/[^/]+/messages/*", "delete")
def _delete_by_token(exchange, body, files, message_id):
    exchange.find(message_id).delete()


def _channel(discord, channel_id):
    channel = discord.channels.get(int(channel_id))
    if channel is None:
        raise Refused(404, 10003, f"there is no channel {channel_id}")
    if not (channel.bot_permissions & VIEW and channel.bot_is_here and channel.bot_is_invited):
        raise Refused(403, 50001, f"the bot has no access to {channel}")
    return channel


def _require_attach(channel, files):
    if files and channel.server and not channel.bot_permissions & ATTACH:
        raise Refused(403, 50013, f"the bot may not attach files in {channel}")


def _message(discord, channel_id, message_id):
    channel, message = _channel(discord, channel_id), discord.messages.get(int(message_id))
    if message is None or message.channel is not channel:
        raise Refused(404, 10008, f"there is no message {message_id} in {channel}")
    if message.private:
        raise Refused(404, 10008, "a channel route cannot reach an ephemeral message")
    if message.deleted:
        raise Refused(404, 10008, "Unknown Message", breach=False)
    return message


@route("POST", "/users/@me/channels")
def _open_dm(discord, body, files):
    user = discord.mentionable[int(body["recipient_id"])]
    return user.channel.to_json() | {"recipients": [user.user_json()]}


@route("POST", "/channels/*/messages", "channel", "post")
def _post(discord, body, files, channel_id):
    channel = _channel(discord, channel_id)
    if not channel.bot_may_post and not channel.server:
        raise Refused(403, 50007, "Cannot send messages to this user", breach=False)
    if not channel.bot_permissions & SEND:
        raise Refused(403, 50013, f"the bot may not post in {channel}")
    if channel.locked:
        raise Refused(403, 160005, f"{channel} is locked")
    _require_attach(channel, files)
    if body.get("flags", 0) & limits.EPHEMERAL:
        raise Refused(400, 50035, "only an interaction's reply can be ephemeral")
    return discord.post(channel, body, files).to_json()


@route("GET", "/channels/*/messages/*", "channel", "fetch")
def _fetch(discord, body, files, *ids):
    return _message(discord, *ids).to_json()


@route("PATCH", "/channels/*/messages/*", "channel", "edit")
def _edit(discord, body, files, *ids):
    message = _message(discord, *ids)
    if message.channel.archived:  # a bot that keeps no threads learns it only so
        raise Refused(400, 50083, "Thread is archived", breach=False)
    if message.channel.locked:
        raise Refused(403, 160005, f"{message.channel} is locked")
    _require_attach(message.channel, files)
    Refused.if_any(message.edit(body, files))
    return message.to_json()


@route("DELETE", "/channels/*/messages/*", "channel", "delete")
def _delete(discord, body, files, *ids):
    _message(discord, *ids).delete()


@route("GET", "/attachments/*/*", "download")
def _download(discord, body, files, attachment_id, name):
    return discord.uploads[int(attachment_id)]
