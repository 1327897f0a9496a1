"""/character: making, choosing, lending and parting with characters."""

import dataclasses
from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.adventurers import creation
from cogs.characters import editing
from cogs.characters.changes import sheet_file
from cogs.characters.show import sheet_card
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Detour, Menu, Reply
from cogs.core.commands import Option, command
from cogs.core.context import Context, Person, Upload
from cogs.core.markup import bold, icon, small
from cogs.pictures import portraits
from cogs.pictures.portraits import PortraitFile
from cogs.players import actors, roster, words
from cogs.players.actors import Who
from cogs.saves import orders
from data.formats.sheets import read_sheet
from data.records.characters import Character
from rules import limits
from rules.gamebook.hero import Hero
from rules.language import tr
from rules.ozr import gear, growth, lists
from rules.ozr.adventurer import Adventurer
from rules.text import listed, shorten

Pronouns: TypeAlias = Annotated[str, Option("As in she/her")]
Look: TypeAlias = Annotated[str, Option("A few words on how they look", most=limits.LINE)]
Skill: TypeAlias = Annotated[int | None, Option("A hero's stat", most=limits.TEST_STAT)]
Score: TypeAlias = Annotated[int | None, Option("A hero's score")]


class Characters(GroupCog, name="character", description="Make and manage characters"):
    @command("Make an adventurer")
    def new(
        self,
        ctx: Context,
        name: Annotated[str, Option("Their name; leave it out for a form")] = "",
        pronouns: Pronouns = "",
        look: Look = "",
        trait: Annotated[
            str, Option("Their first trait", lambda _: words.names_of(lists.TRAITS))
        ] = "",
        weapon: Annotated[
            str, Option("Their weapon", lambda _: words.names_of(creation.WEAPON_NAMES))
        ] = "",
        random: Annotated[bool, Option("Let the dice choose whatever you leave out")] = False,
    ) -> Reply:
        if not name and not random:
            return creation.form(ctx, pronouns, look, trait, weapon)
        return creation.make(ctx, name, pronouns, look, trait, weapon, random)

    @command("Say what I should choose for you if you miss a deadline", name="orders")
    def give_orders(self, ctx: Context, character: Who = "") -> Reply:
        return orders.form(ctx, actors.acting(ctx, character, Adventurer))

    @command("Correct a sheet; with no options, by a form")
    def edit(
        self,
        ctx: Context,
        name: Annotated[str, Option("A new name")] = "",
        pronouns: Pronouns = "",
        look: Look = "",
        luck: Annotated[int | None, Option("An adventurer's luck")] = None,
        xp: Annotated[int | None, Option("Their xp")] = None,
        coins: Annotated[int | None, Option("An adventurer's coins", most=limits.NUMBER)] = None,
        traits: Annotated[
            str, Option("All traits, as in: Big, Quick (crossed out)", most=limits.TEXT)
        ] = "",
        alive: Annotated[bool | None, Option("Whether they live")] = None,
        hero_class: Annotated[str, Option("A hero's class", name="class")] = "",
        hit: Skill = None,
        dex: Skill = None,
        wit: Skill = None,
        vigor: Score = None,
        ward: Score = None,
        karma: Score = None,
        character: Who = "",
        portrait: PortraitFile = None,
    ) -> Reply:
        who = actors.require_control(ctx, actors.seen(ctx, character))
        listed_traits = traits and editing.read_traits(traits.split(","))
        given: dict[str, object] = {"name": name, "pronouns": pronouns, "look": look, "xp": xp}
        given |= {"alive": alive, "luck": luck, "coins": coins, "traits": listed_traits}
        given |= {"hero_class": hero_class, "hit": hit, "dex": dex, "wit": wit}
        given |= {"vigor": vigor, "ward": ward, "karma": karma}
        fields = {name: value for name, value in given.items() if value not in (None, "")}
        if portrait:
            ctx.require_owner(who.owner)
            portraits.attach(ctx, who, portrait)
        elif not fields:
            return editing.form(ctx, who)
        sheet = editing.corrected(who.sheet, fields)
        if portrait and sheet == who.sheet:
            title = tr("{name} has a new portrait", name=who.name)
            return Card(title, tone="sheet", picture=portraits.of(ctx, who))
        return editing.correction_card(ctx, who, sheet)

    @command("Gain a trait in the story, and the 1 luck that comes with it")
    def trait(
        self,
        ctx: Context,
        name: Annotated[str, Option("The new trait", lambda _: words.names_of(lists.TRAITS))],
        character: Who = "",
    ) -> Card:
        who = actors.acting(ctx, character, Adventurer)
        title = icon("xp", tr("{name} grows", name=who.name))
        card = words.changed(ctx, who, growth.gain_trait(who.adventurer, name), title, "sheet")
        ctx.log(
            tr("{name} gains a trait: {trait}", name=who.name, trait=lists.called(name)),
            *card.lines,
            recap=True,
        )
        return card

    @command("Make another of your characters the active one")
    def switch(self, ctx: Context, character: Who = "") -> Card:
        if character:
            return _switch(ctx, actors.named(ctx, character))
        living = [each for each in ctx.owned(Character, ctx.user) if each.sheet.alive]
        if not living:
            raise Detour(
                tr("You have no living character; get one here."), *roster.new_adventurer()
            )
        options = [Choice(each.name, str(each.id), _summary(each)) for each in living]
        return Card(
            tr("Who will you play?"),
            [],
            [Menu(tr("Pick one"), switch_to.to(), options)],
            private=True,
        )

    @command("List the campaign's characters, the fallen too", name="list")
    def list_all(self, ctx: Context) -> Card:
        return everyone(ctx)

    @command("Let a friend play your character until the session ends")
    def lend(
        self,
        ctx: Context,
        to: Annotated[Person, Option("Who plays them; name yourself to take them back")],
        character: Who = "",
    ) -> Card:
        who = actors.require_playable(ctx, _owned(ctx, character))
        ctx.put(replace(who, lent_to=0 if to.id == who.owner else to.id))
        if to.id == who.owner:
            return Card(tr("{name} is back with {to}", name=who.name, to=to.name))
        ctx.remember(to)
        how = tr(
            "Until the session ends, they can add character:{name} to any command.", name=who.name
        )
        return Card(tr("{name} is lent to {to}", name=who.name, to=to.name), [how])

    @command("Take a character out of play, keeping the sheet")
    def retire(self, ctx: Context, character: Who = "") -> Card:
        who = actors.require_playable(ctx, _owned(ctx, character))
        was_in = roster.in_party(ctx, who)
        with roster.regrouping(ctx, who.owner):
            ctx.put(replace(who, retired=True, lent_to=0))
        ctx.log(tr("{name} retires", name=who.name), recap=True)
        card = Card(
            tr("{name} retires", name=who.name),
            [small(tr("\v/character switch brings them back."))],
        )
        return roster.with_joiner(ctx, who, card) if was_in else card

    @command("Delete a character, after confirming")
    def delete(self, ctx: Context, character: Who = "") -> Card:
        who = _owned(ctx, character)
        confirm = Button(
            tr("Delete {name}", name=shorten(who.name, 25)), delete_for_good.to(who.id), "danger"
        )
        lines = [_summary(who), tr("You get the sheet as a file, which \v/character import reads.")]
        return Card(tr("Delete {name}?", name=who.name), lines, [[confirm]], "wary", private=True)

    @command("Get a sheet as a file")
    def export(self, ctx: Context, character: Who = "") -> Card:
        who = actors.seen(ctx, character)
        lines = [tr("\v/character import reads this file, on any server.")]
        return Card(
            tr("{name}'s sheet", name=who.name), lines, private=True, files=[sheet_file(who)]
        )

    @command("Add a character from an exported file", name="import")
    def import_file(
        self, ctx: Context, file: Annotated[Upload, Option("A sheet from /character export")]
    ) -> Card:
        sheet, unknown = ctx.read_file(read_sheet, file, limits.SHEET_FILE)
        for own in ctx.owned(Character, ctx.user):
            same = isinstance(own.sheet, Adventurer) and own.name == sheet.name
            if same and isinstance(sheet, Adventurer):
                sheet = gear.with_secrets_of(sheet, own.adventurer)
        ctx.log(tr("{name} is imported", name=sheet.name))
        card = sheet_card(ctx, roster.enlist(ctx, sheet))
        if ignored := listed([f"“{shorten(name)}”" for name in unknown[:5]]):
            note = small(tr("Left out, as I do not know it: {ignored}", ignored=ignored))
            return dataclasses.replace(card, lines=[*card.lines, note])
        return card


@action("characters")
def everyone(ctx: Context) -> Card:
    characters = ctx.all(Character)
    if not characters:
        raise Detour(tr("Nobody here has a character yet; get one here."), *roster.new_adventurer())
    ctx.read_players(each.owner for each in characters)
    chosen = {
        e.id for kind in (Adventurer, Hero) for e in roster.actives(characters, kind).values()
    }
    labelled = sorted(actors.labels(characters).items(), key=lambda pair: pair[1].owner != ctx.user)
    active = f" ({tr('active')})"
    lines = [
        f"{bold(label)}{roster.state_of(each) or (active if each.id in chosen else '')} · "
        f"{_summary(each)} · {ctx.name_of(each.owner)}"
        for label, each in labelled
    ]
    return Card(tr("Characters"), lines, private=True, view=everyone.to())


@action("switch")
def switch_to(ctx: Context) -> Card:
    mine = (each for each in ctx.owned(Character, ctx.user) if str(each.id) in ctx.picked)
    if not (character := next(mine, None)):
        raise gone()
    return _switch(ctx, character)


@action("delete")
def delete_for_good(ctx: Context, id: int) -> Card:
    character = actors.clicked(ctx, id)
    ctx.require_owner(character.owner)
    was_in = roster.in_party(ctx, character)
    with roster.regrouping(ctx, character.owner):
        ctx.delete(character)
    ctx.log(tr("{name} is deleted", name=character.name))
    lines = [tr("Keep this file to import them again, or \v/undo now.")]
    card = Card(
        tr("{name} is deleted", name=character.name),
        lines,
        private=True,
        files=[sheet_file(character)],
    )
    return roster.with_joiner(ctx, character, card) if was_in else card


def _owned(ctx: Context, typed: str) -> Character:
    """For what a borrower may not do."""
    character = actors.require_control(ctx, actors.seen(ctx, typed))
    ctx.require_owner(character.owner)
    return character


def _switch(ctx: Context, character: Character) -> Card:
    ctx.require_owner(character.owner)
    actors.require_playable(ctx, replace(character, retired=False))
    title = tr(
        "{player} now plays {name}", player=ctx.name_of(character.owner), name=character.name
    )
    before = roster.member(ctx, character.owner)
    if (
        roster.actives(ctx.owned(Character, character.owner), type(character.sheet)).get(
            character.owner
        )
        != character
    ):
        roster.activate(ctx, character)
    lines = [_summary(character)]
    if character.sitting_out:
        lines.append(tr("{name} is sitting out until \v/party join.", name=character.name))
    return roster.with_leaver(ctx, before, Card(title, lines))


def _summary(character: Character) -> str:
    sheet = character.sheet
    if isinstance(sheet, Hero):
        if not sheet.hero_class:
            return tr("Gamebook hero, Vigor {vigor}", vigor=sheet.vigor)
        return tr(
            "{hero_class} hero, Vigor {vigor}", hero_class=sheet.hero_class, vigor=sheet.vigor
        )
    return tr("Adventurer, luck {luck}", luck=sheet.luck)
