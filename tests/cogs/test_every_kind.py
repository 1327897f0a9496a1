"""Each kind of record, and one that no source file has heard of, through all that serves kinds."""

import json
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect
from msgspec.structs import replace

from cogs.core.cards import Card
from cogs.core.context import Person
from data.records.base import KINDS, Id, Record, new_id
from data.records.characters import Character
from rules.values import Name
from tests.direct import ANN, BOB, REF, refused, text
from tests.stored import contents

NEW = "a new kind"
FORMATS = Path(__file__).parents[1] / "data/store/formats"


def kinds(wanted=lambda kind: True):
    names = [name for name, kind in KINDS.items() if wanted(kind)]
    return pytest.mark.parametrize("kind", [*names, NEW], indirect=True)


@pytest.fixture
def kind(request):
    if request.param != NEW:
        yield KINDS[request.param]
        return
    request.getfixturevalue("no_workers")  # which would not know of it

    class Mule(Record, frozen=True, kw_only=True):
        kind = "test-mule"
        most, most_each = 9, 5
        belongs_to = "driver", Character
        user_fields = ("minders",)

        driver: Id
        name: Name
        minders: tuple[Id, ...] = ()

    yield Mule
    del KINDS[Mule.kind]


@cache
def played():
    """A record of each kind that has a kept sample."""
    found = {file.stem: file.read_bytes() for file in FORMATS.glob("kinds/*.json")}
    for dump in sorted(FORMATS.glob("*.sql")):
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(dump.read_text(encoding="utf-8"))
            found.update(database.execute("SELECT kind, body FROM records"))
    return found


def least(kind):
    """The smallest value of a type, as JSON would have it."""
    match kind:
        case inspect.StructType():
            tag = {kind.tag_field: kind.tag} if kind.tag_field else {}
            return tag | {f.encode_name: least(f.type) for f in kind.fields if f.required}
        case inspect.UnionType():
            return least(kind.types[0])
        case inspect.TupleType():
            return [least(each) for each in kind.item_types]
        case inspect.CollectionType():
            return [least(kind.item_type)] * (kind.min_length or 0)
        case inspect.LiteralType():
            return kind.values[0]
        case inspect.IntType():
            return max(kind.ge or 0, 0)
        case inspect.StrType():
            return "Dobbin"[: kind.max_length]
    return {inspect.DictType: {}, inspect.BoolType: False}[type(kind)]


def sample(ctx, kind):
    """One that Ann owns, if anyone can, and that holds Bob if it can. Its parents are added."""
    fields = json.loads(played().get(kind.kind, "null")) or least(inspect.type_info(kind))
    shared = kind.shared_owner()
    alone = kind.most == 1 and "id" in fields
    id = fields["id"] if alone else ANN if 0 < fields["id"] == fields.get("owner") else new_id()
    fields |= {"id": id, "owner": ANN if shared is None else shared}
    fields |= {"votes": [[BOB, 1, False]]} if "votes" in fields else {}
    fields |= {"name": f"No. {id % 10**9}"} if "name" in fields else {}
    fields |= {"default": False} if "default" in fields else {}
    if kind.belongs_to:
        fields[kind.belongs_to[0]] = ctx.add(sample(ctx, kind.belongs_to[1])).id
    record = msgspec.json.decode(json.dumps(fields), type=kind)
    many = {field: isinstance(getattr(record, field), tuple) for field in kind.user_fields}
    return replace(record, **{field: (BOB,) if tuples else BOB for field, tuples in many.items()})


async def add(direct, kind, user=ANN):
    """Returns the record, or the refusal's card."""
    made = []

    def handler(ctx):
        made.append(ctx.put(sample(ctx, kind)))
        return Card("Added", made[-1].names())

    card = await direct.act(user, handler)
    return card if refused(card) else made[-1]


async def stored(direct, record):
    return await direct.look(lambda ledger: ledger.get(type(record), record.id))


@kinds()
async def test_it_is_exported_and_imported_or_else_left_out(direct, kind):
    record, other = await add(direct, kind, REF), direct.elsewhere(901)
    (file,) = await direct.export()
    assert not refused(await other.take_in(file))
    travels = kind.exported and not kind.server_wide and not kind.bulky  # which no record uses
    assert await stored(other, record) == (record if travels else None)


@kinds(lambda kind: not kind.server_wide)
async def test_it_goes_with_its_campaign(direct, database, kind):
    await add(direct, kind)
    await direct.press(REF, await direct.run(REF, "/campaign delete"), "Delete")
    records, journal, *_ = await contents(database)
    assert ([row[2] for row in records], journal) == (["campaign"], [])


@kinds()
@pytest.mark.parametrize("user", [ANN, BOB], ids=["owner", "other"])
async def test_it_forgets_whoever_asks(direct, database, kind, user):
    record = await add(direct, kind, REF)
    await direct.press(user, await direct.run(user, "/privacy erase"), "Erase")
    left, everything = await stored(direct, record), str(await contents(database))
    assert str(user) not in everything
    if record.owner == user:
        assert (left, [name for name in record.names() if name in everything]) == (None, [])
    else:
        assert left == record.without(user)


@kinds()
async def test_its_owner_finds_it_in_their_own_export(direct, kind):
    record = await add(direct, kind, REF)
    (file,) = (await direct.run(ANN, "/privacy export")).files
    assert (msgspec.json.encode(record) in file.content) == (
        record.owner == ANN and not kind.secret
    )


@kinds(lambda kind: kind.undoable)
async def test_its_deletion_and_its_making_are_undone(direct, kind):
    record = await add(direct, kind, REF)
    await direct.act(REF, lambda ctx: ctx.delete(record))
    assert await stored(direct, record) is None
    await direct.run(REF, "/undo")
    assert await stored(direct, record) == record
    await direct.run(REF, "/undo")
    assert (await stored(direct, record), await direct.records()) == (None, [])


@kinds(lambda kind: kind.undoable and (kind.users is not Record.users or kind.user_fields))
async def test_undo_goes_on_working_when_someone_in_it_is_erased(direct, database, kind):
    record = await add(direct, kind, REF)
    await direct.act(REF, lambda ctx: ctx.delete(record))
    await direct.press(BOB, await direct.run(BOB, "/privacy erase"), "Erase")
    assert str(BOB) not in str(await contents(database))
    await direct.run(REF, "/undo")
    assert await stored(direct, record) == record.without(BOB)
    await direct.run(REF, "/undo")
    assert await stored(direct, record) is None


@kinds(lambda kind: kind.belongs_to)
async def test_it_goes_and_comes_back_with_its_parent(direct, kind):
    record = await add(direct, kind)
    field, parent = kind.belongs_to
    await direct.act(REF, lambda ctx: ctx.delete(ctx.get(parent, getattr(record, field))))
    assert await stored(direct, record) is None
    await direct.run(REF, "/undo")
    assert await stored(direct, record) == (record if kind.undoable else None)


@kinds(lambda kind: kind.belongs_to and kind.undoable)
async def test_no_undo_leaves_it_without_its_parent(direct, kind):
    record = await add(direct, kind, REF)
    field, parent = kind.belongs_to
    second = replace(record, id=new_id())
    await direct.act(ANN, lambda ctx: ctx.add(second))
    assert "belongs to it" in text(await direct.run(REF, "/undo"))
    await direct.act(ANN, lambda ctx: ctx.delete(second))
    await direct.act(REF, lambda ctx: ctx.delete(ctx.get(parent, getattr(record, field))))
    for member in Person(REF, "Ref"), Person(ANN, "Ann"):
        await direct.run(REF, "/campaign referee", member=member)
    assert "is gone" in text(await direct.run(ANN, "/undo"))


@kinds(lambda kind: (kind.most or 0) > 1)
async def test_neither_a_command_nor_an_undo_nor_a_file_passes_its_limit(direct, kind, monkeypatch):
    first, _ = await add(direct, kind), await add(direct, kind)
    (file,) = await direct.export()
    monkeypatch.setattr(kind, "most", 2)
    monkeypatch.setattr(kind, "rivalry", Record.rivalry)
    assert "The limit is 2" in text(await add(direct, kind))
    await direct.act(REF, lambda ctx: ctx.delete(first))
    await add(direct, kind)
    if kind.undoable:
        assert "The limit is 2" in text(await direct.run(REF, "/undo"))
    monkeypatch.setattr(kind, "most", 1)
    if kind.exported and not kind.server_wide and not kind.bulky:
        assert "The limit is 1" in text(await direct.elsewhere(901).take_in(file))


@kinds(lambda kind: kind.most_each)
async def test_no_player_passes_its_limit(direct, kind, monkeypatch):
    monkeypatch.setattr(kind, "most_each", 1)
    await add(direct, kind)
    assert "each;" in text(await add(direct, kind))


@kinds(lambda kind: kind.undoable)
async def test_only_referees_read_of_it_if_it_is_secret(direct, kind):
    await add(direct, kind, REF)
    assert "Added" in text(await direct.run(REF, "/journal show"))
    assert ("Added" in text(await direct.run(BOB, "/journal show"))) != kind.secret


@kinds(lambda kind: kind.undoable and kind.rivalry is not Record.rivalry)
async def test_no_undo_brings_back_a_rival(direct, kind):
    record = await add(direct, kind)
    rival = replace(record, id=new_id())
    await direct.act(REF, lambda ctx: ctx.delete(record))
    await direct.act(ANN, lambda ctx: ctx.add(rival))
    await direct.run(REF, "/undo")
    assert await stored(direct, record) == (None if record.rivalry(rival) else record)
