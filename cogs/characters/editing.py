"""Corrections to a sheet. They follow no rule, so they show exactly what changed."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from cogs.core.actions import action, key
from cogs.core.cards import Card, Choice, Field, Form
from cogs.core.context import Context, no_bars
from cogs.pictures import portraits
from cogs.players import actors, roster
from cogs.players.roster import Sheet
from cogs.saves.harm import lapse_offers
from data.records.characters import Character
from rules import limits
from rules.gamebook.hero import Hero
from rules.language import tr
from rules.ozr.adventurer import Adventurer, Trait
from rules.refusal import Refusal
from rules.sheets import consistent
from rules.text import clean, fold

_CROSSED = " (crossed out)"
_LOST = re.compile(r" ?\((?:crossed out|lost)\)$", re.IGNORECASE)
_LABELS = {"hero_class": "Class", "xp": "XP", "ward": "WARD", "karma": "KARMA"}
_FORM_TEXT = 4_000


def corrected(sheet: Sheet, fields: dict[str, Any]) -> Sheet:
    for name in fields:
        if name not in sheet.__struct_fields__:
            kind = "A hero" if isinstance(sheet, Hero) else "An adventurer"
            raise Refusal(f"{kind} has no {_label(name).lower()}; leave that option out.")
    sheet = replace(sheet, **fields)
    if (
        isinstance(sheet, Hero)
        and not sheet.alive
        and fields.get("vigor")
        and "alive" not in fields
    ):
        raise Refusal(tr("{name} is dead; add alive:true to bring them back.", name=sheet.name))
    if fields.get("alive") and not consistent(sheet).alive:
        raise Refusal(
            tr("{name} cannot live with no Vigor; give “vigor” as well.", name=sheet.name)
        )
    return consistent(sheet)


def correction_card(ctx: Context, character: Character, sheet: Sheet) -> Card:
    before = character.sheet
    lines = [
        f"{_label(name)} {_shown(getattr(before, name))} → {_shown(getattr(sheet, name))}"
        for name in sheet.__struct_fields__
        if getattr(before, name) != getattr(sheet, name) and name not in ("harms", "items")
    ]
    if not lines:
        raise Refusal(
            tr("{name}'s sheet says that already; nothing needs changing.", name=character.name)
        )
    if not sheet.alive:
        lapse_offers(ctx, character)
    with roster.regrouping(ctx, character.owner):
        ctx.put(character.with_sheet(sheet))
    return Card(tr("{name}'s sheet is corrected", name=sheet.name), lines, tone="sheet")


def read_traits(names: Iterable[str]) -> tuple[Trait, ...]:
    traits = []
    for text in filter(None, map(clean, names)):
        name = _LOST.sub("", text)
        limits.at_most(len(name), limits.NAME, "characters in a trait", "shorten it")
        traits.append(Trait("" if name == Trait("").label else name, name != text))
    limits.at_most(len(traits), limits.TRAITS, "traits", "list fewer")
    named = [fold(trait.name) for trait in traits if trait.name]
    if len(set(named)) < len(named):
        raise Refusal(tr("A trait is listed twice; list each once."))
    return tuple(traits)


def form(ctx: Context, character: Character) -> Form:
    sheet = character.sheet
    hint = "Numbers are options of \v/character edit"
    fields = [Field("name", "Name", sheet.name, hint, required=True)]
    if isinstance(sheet, Hero):
        fields.append(Field("class", "Class", sheet.hero_class))
    else:
        fields.append(Field("pronouns", "Pronouns", sheet.pronouns))
        fields.append(Field("look", "Look", sheet.look, limit=limits.LINE))
        traits = "\n".join(map(_trait_line, sheet.traits))
        if len(traits) <= _FORM_TEXT:
            hint = f"One to a line, with “{_CROSSED.strip()}” after any that is"
            fields.append(Field("traits", "Traits", traits, hint, limit=_FORM_TEXT, paragraph=True))
    if portraits.of(ctx, character):
        either = [Choice(tr("Keep it"), "keep"), Choice(tr("Remove it"), "remove")]
        fields.append(Field("portrait", tr("Portrait"), "keep", choices=either))
    return Form(tr("Correct the sheet"), submit.to(character.id, _traits_key(sheet)), fields)


@action("edit")
def submit(ctx: Context, id: int, traits_then: str) -> Card:
    character = actors.clicked(ctx, id)
    fields: dict[str, Any] = {"name": ctx.field("name", required=True)}
    if isinstance(character.sheet, Hero):
        fields["hero_class"] = ctx.field("class")
    else:
        fields |= {"pronouns": ctx.field("pronouns"), "look": ctx.field("look", limits.LINE)}
        traits = read_traits(no_bars(ctx.typed.get("traits", ""), "traits").split("\n"))
        # Play may have gone on while the form was open, and must not be written over.
        if "traits" in ctx.typed and key(traits) != traits_then:
            if _traits_key(character.sheet) != traits_then:
                raise Refusal(
                    tr("The traits changed while the form was open; run \v/character edit again.")
                )
            fields["traits"] = traits
    sheet = corrected(character.sheet, fields)
    removed = ctx.typed.get("portrait") == "remove" and portraits.remove(ctx, character)
    if removed and sheet == character.sheet:
        return Card(tr("The portrait of {name} is removed", name=character.name), tone="sheet")
    return correction_card(ctx, character, sheet)


def _traits_key(sheet: Sheet) -> str:
    return key(sheet.traits if isinstance(sheet, Adventurer) else ())


def _label(field: str) -> str:
    return _LABELS.get(field, field.capitalize())


def _trait_line(trait: Trait) -> str:
    return trait.label + _CROSSED * trait.lost


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_trait_line, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) or "none"
