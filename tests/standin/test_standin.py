"""The stand-in notices each kind of breach, shown with a throw-away discord.py client."""

import asyncio
import contextlib
import io

import discord as dpy
import pytest
from discord import app_commands, ui

from tests.standin import File, NoAnswer, StandIn, launch, limits
from tests.standin.messages import as_read


class Toy(dpy.AutoShardedClient):
    """Does whatever `script` says with each interaction, and keeps Discord's error codes."""

    def __init__(self, **options):
        super().__init__(intents=dpy.Intents(guilds=True), guild_ready_timeout=0, **options)
        self.tree = app_commands.CommandTree(self)
        self.heard, self.codes, self.working = [], [], set()
        self.script = say("Done")
        group = app_commands.Group(name="item", description="Items")

        @group.command(description="Add")
        @app_commands.describe(name="What", count="How many", to="Whom", file="A file")
        async def add(
            interaction,
            name: str,
            count: app_commands.Range[int, 1, 9] = 1,
            to: dpy.User | None = None,
            file: dpy.Attachment | None = None,
        ):
            words = [name, count, to and to.display_name, file and await file.read()]
            await interaction.response.send_message(repr(words))

        @add.autocomplete("name")
        async def names(interaction, typed):
            return [app_commands.Choice(name=typed + "pe", value="1")]

        @self.tree.command(description="Run the script")
        async def go(interaction):
            await self.act(interaction)

        self.tree.add_command(group)
        self.tree.allowed_installs = app_commands.AppInstallationType(guild=True, user=True)

    async def setup_hook(self):
        await self.tree.sync()

    async def before_identify_hook(self, shard_id, *, initial=False):
        """There is no need to pace logins here."""

    async def on_interaction(self, interaction):
        if "custom_id" in interaction.data:
            await self.act(interaction)

    async def act(self, interaction):
        self.heard.append(interaction)
        self.working.add(asyncio.current_task())
        try:
            await self.script(interaction)
        except dpy.HTTPException as error:
            self.codes.append(error.code)

    async def settled(self):
        await asyncio.gather(*self.working)


def say(*text, **options):
    return lambda interaction: interaction.response.send_message(*text, **options)


def card(*items):
    view = ui.LayoutView()
    view.add_item(ui.Container(*items))
    view.stop()
    return view


@contextlib.asynccontextmanager
async def running(standin, shards=1, **options):
    async with Toy(**options) as toy:
        await toy.login(standin.token)
        task = asyncio.create_task(toy.connect())
        await standin.connected(shards)
        yield toy
    await task


@pytest.fixture
async def standin():
    async with StandIn() as standin:
        standin.point_here()
        yield standin


@pytest.fixture
async def toy(standin):
    async with running(standin) as toy:
        standin.settled = toy.settled
        yield toy


@pytest.fixture
def ann(standin, toy):
    return standin.server().member("Ann", manager=True)


async def test_options_reach_the_bot(standin, ann):
    bob = ann.channel.server.member("Bob")
    reply = await ann.run("/item add name:a long rope count:2", to=bob, file=File("x", b"hi"))
    assert reply.text == "['a long rope', 2, 'Bob', b'hi']"
    assert await ann.complete("/item add", "name", "ro") == ["rope"]
    assert (standin.inputs, standin.used, standin.breaches) == (1, {"/item add"}, [])


@pytest.mark.parametrize("values", [{}, {"name": 1}, {"name": "a", "count": 10}, {"nom": "a"}])
async def test_options_are_held_to_the_registered_command(ann, values):
    with pytest.raises(AssertionError):
        await ann.run("/item add", **values)


async def test_every_kind_of_place(standin, toy, ann):
    server = ann.channel.server
    places = [server.general.thread(), server.forum_post(), standin.server(bot=False).general]
    for member in [ann, ann.dm(), *map(ann.at, places)]:
        assert await member.run("/go") is member.channel.last
    home, dm, thread, post, away = toy.heard
    assert home.permissions.manage_guild and dm.guild_id is None
    assert (thread.channel.parent_id, post.channel.parent.name) == (server.general.id, "forum")
    assert home.is_guild_integration() and not away.is_guild_integration()


async def test_clicks_menus_and_forms(standin, toy, ann):
    def menu():
        return ui.Select(custom_id="trait", options=[dpy.SelectOption(label="Big one", value="b")])

    button = ui.ActionRow(ui.Button(label="Open", custom_id="open"))
    toy.script = say(view=card(ui.TextDisplay("### **A** \\*b"), button, ui.ActionRow(menu())))
    message = await ann.run("/go")
    assert (message.text, message.buttons, message.options) == ("A *b", ["Open"], ["Big one"])

    stale = message.copy()
    toy.script = lambda i: i.response.edit_message(view=card(ui.TextDisplay(i.data["values"][0])))
    assert await ann.pick(message, "Big") is message
    assert (message.text, message.buttons) == ("b", [])

    modal = ui.Modal(title="New", custom_id="new")
    modal.add_item(ui.Label(text="Name", component=ui.TextInput(custom_id="name", default="Maud")))
    modal.add_item(ui.Label(text="Trait", component=menu()))
    modal.stop()
    toy.script = lambda i: i.response.send_modal(modal)
    form = await ann.press(stale, "Open")
    assert standin.breaches == []

    await ann.submit(form, trait="Big")
    name, trait = (part["component"] for part in toy.heard[-1].data["components"])
    assert (name["value"], trait["values"]) == ("Maud", ["b"])
    assert "callback of type 9" in standin.breaches[0]


async def test_a_deferral_ends_in_the_real_answer(standin, toy, ann):
    async def script(interaction):
        await interaction.response.defer(ephemeral=True)
        await interaction.edit_original_response(content="Done")
        view = card(ui.TextDisplay("Public"), ui.File("attachment://a.txt"))
        await interaction.followup.send(view=view, file=dpy.File(io.BytesIO(b"a"), "a.txt"))
        await interaction.delete_original_response()

    toy.script = script
    reply = await ann.run("/go")
    assert (reply.text, reply.private, reply.files) == ("Public", False, {"a.txt": b"a"})
    assert (ann.seen, standin.breaches) == ([reply], [])


async def test_pings_follow_allowed_mentions(toy, ann):
    toy.script = say(f"{ann.mention} @everyone")
    assert (await ann.run("/go")).pinged == {ann}
    toy.script = say(f"{ann.mention} @everyone", allowed_mentions=dpy.AllowedMentions(users=False))
    assert (await ann.run("/go")).pinged == {"everyone"}


async def answers_twice(interaction):
    await interaction.response.send_message("One")
    await dpy.InteractionResponse(interaction).send_message("Two")


async def leaks_a_refusal(interaction):
    await interaction.response.defer()
    await interaction.followup.send("Secret", ephemeral=True)


async def keeps_thinking(interaction):
    await interaction.response.defer()


async def edits_an_ephemeral(interaction):
    sent = await interaction.response.send_message("One", ephemeral=True)
    await interaction.channel.get_partial_message(sent.message_id).edit(content="Two")


async def hides_a_file(interaction):
    file = dpy.File(io.BytesIO(b"a"), "a.txt")
    await interaction.response.send_message(view=card(ui.TextDisplay("A")), file=file)


async def follows_up_six_times(interaction):
    await interaction.response.send_message("One")
    for _ in range(6):
        await interaction.followup.send("More")


async def posts(interaction):
    await interaction.response.send_message("One")
    await interaction.channel.send("Two")


@pytest.mark.parametrize(
    ("script", "member", "breach", "codes"),
    [
        (answers_twice, True, "twice", [40060]),
        (leaks_a_refusal, True, "visibility", []),
        (keeps_thinking, True, "left thinking", []),
        (edits_an_ephemeral, True, "ephemeral", [10008]),
        (hides_a_file, True, "refers to file", [50035]),
        (posts, True, "may not post", [50013]),
        (posts, False, "no access", [50001]),
        (follows_up_six_times, False, "5 follow-ups", [40094]),
    ],
)
async def test_a_broken_rule_is_a_breach(standin, toy, script, member, breach, codes):
    server = standin.server(bot=member)
    server.general.bot_may_post = False
    toy.script = script
    await server.member("Ann").run("/go")
    (found,) = standin.breaches
    assert breach in found
    assert toy.codes == codes


async def test_a_late_answer_is_refused(standin, toy, ann):
    late = asyncio.Event()

    async def script(interaction):
        await late.wait()
        await interaction.response.send_message("Late")

    standin.deadline, toy.script = 0.05, script
    with pytest.raises(NoAnswer):
        await ann.run("/go")
    late.set()
    await standin.gateway.received()
    await asyncio.sleep(0)
    await toy.settled()
    assert (toy.codes, ann.seen) == ([10062], [])


def text(content="a"):
    return {"type": 10, "content": content}


def row(*parts):
    return {"type": 1, "components": list(parts)}


def button(custom_id="a", label="a", **more):
    return {"type": 2, "style": 1, "custom_id": custom_id, "label": label, **more}


def select(*values, **more):
    options = [{"label": value, "value": value} for value in values]
    return {"type": 3, "custom_id": "s", "options": options, **more}


def field(label="a", **more):
    return {"type": 18, "label": label, "component": {"type": 4, "custom_id": label, **more}}


def option(name="a", **more):
    return {"type": 3, "name": name, "description": "a", **more}


@pytest.mark.parametrize(
    ("parts", "breach"),
    [
        ([text()] * 41, "41 components"),
        ([text("a" * 2001)] * 2, "over 4000"),
        ([text(" ")], "a text display"),
        ([text("\ud800")], "surrogate"),
        ([button()], "cannot stand in a message"),
        ([row(*map(button, "abcdef"))], "in a row"),
        ([row(button(), button())], "repeated"),
        ([row(button("a" * 101))], "custom_id"),
        ([row(button(label="a" * 81))], "label"),
        ([row(button(emoji={"name": "x"}))], "not an emoji"),
        ([row(select())], "0 options"),
        ([row(select(*map(str, range(26))))], "26 options"),
        ([row(select("a", "a"))], "repeated"),
        ([row(select("a", max_values=2))], "allows 2"),
        ([{"type": 17, "components": [{"type": 17, "components": [text()]}]}], "in a container"),
        ([{"type": 13, "file": {"url": "attachment://a"}}], "not attached"),
    ],
)
def test_limits_of_a_message(parts, breach):
    (found,) = limits.check_message({"flags": limits.V2, "components": parts}, {})
    assert breach in found


@pytest.mark.parametrize(
    ("change", "breach"),
    [
        ({"title": "a" * 46}, "title"),
        ({"components": list(map(field, "abcdef"))}, "6 components"),
        ({"components": [field("a" * 46)]}, "label"),
        ({"components": [field(value="abc", max_length=2)]}, "value"),
        ({"components": [select("a")]}, "cannot stand in a form"),
    ],
)
def test_limits_of_a_form(change, breach):
    (found,) = limits.check_modal(
        {"title": "a", "custom_id": "a", "components": [field()]} | change
    )
    assert breach in found


LONG_CHOICES = [{"name": "a" * 100, "value": "a" * 100}] * 25


@pytest.mark.parametrize(
    ("options", "breach"),
    [
        ([option("Big")], "valid name"),
        ([option(description="…")], "no description"),
        ([option(description="a" * 101)], "description"),
        ([option(), option("b", required=True)], "required option after"),
        ([option(), option("b", type=1)], "nested"),
        ([option(name, choices=LONG_CHOICES) for name in "ab"], "over 8000"),
        ([option(choices=LONG_CHOICES, autocomplete=True)], "both"),
        ([option(choices=[*LONG_CHOICES, LONG_CHOICES[0]])], "26 choices"),
    ],
)
def test_limits_of_a_command(options, breach):
    (found,) = limits.check_commands([option(type=1, options=options)])
    assert breach in found


def test_text_that_was_not_escaped_reads_differently():
    assert as_read("-# \\*\\*a \\\\ `\\*`") == "**a \\ `\\*`"
    assert as_read("**a") == "a"


async def test_injected_faults_are_not_breaches(standin, toy, ann):
    standin.fail("callback", 429)
    assert (await ann.run("/go")).text == "Done"
    standin.fail("callback", 404, 10062)
    assert await ann.run("/go") is None
    standin.deliver_twice()
    await ann.run("/go")
    await standin.last.deliver_again()
    assert (toy.codes, standin.breaches) == ([10062, 40060, 40060], [])


async def test_a_held_request_is_overtaken(standin, ann):
    standin.settled = lambda: asyncio.sleep(0)
    held = standin.hold("callback")
    first = asyncio.create_task(ann.run("/go"))
    await held.arrived.wait()
    second = await ann.run("/go")
    held.release()
    assert [second, await first] == ann.seen


async def test_a_resumed_gateway_replays_what_was_missed(standin, ann):
    standin.deadline = 30
    await standin.drop_gateway()
    assert (await ann.run("/go")).text == "Done"
    assert (standin.gateway.identifies, standin.gateway.resumes) == (1, 1)


async def test_events_go_to_their_shard(standin):
    async with (
        running(standin, 1, shard_count=2, shard_ids=[0]) as even,
        running(standin, 2, shard_count=2, shard_ids=[1]) as odd,
    ):
        ann = standin.server(shard=(1, 2)).member("Ann")
        await ann.run("/go")
        await ann.dm().run("/go")
        assert [each.guild_id for each in even.heard + odd.heard] == [None, ann.channel.server.id]


async def test_removal_differs_from_an_outage(standin, toy):
    down, gone = standin.server(), standin.server()
    down.begin_outage()
    gone.remove_bot()
    await standin.gateway.received()
    assert [(guild.id, guild.unavailable) for guild in toy.guilds] == [(down.id, True)]


async def test_a_rejected_token(standin):
    standin.reject_token()
    async with Toy() as toy:
        with pytest.raises(dpy.LoginFailure):
            await toy.login(standin.token)


def test_only_loopback_can_be_pointed_at():
    with pytest.raises(ValueError, match=r"127\.0\.0\.1"):
        launch.point_at("http://stand-in.invalid")
