"""Things, foes, loot and deadlines, as they are typed in German, Portuguese, French and Spanish."""

import io
import re
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from bot.terminal.lines import read_line
from cogs.catalogue import all_commands
from data import languages
from data.languages import NAMES, TYPED, codes, language_for
from rules.deadlines import minutes_in
from rules.language import speaking
from rules.ozr import creation, gear, growth, lists, loot_line
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.foes_line import muster
from rules.ozr.item_names import PROTECTING, counted, sort_of
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.solo.edges import good_for
from rules.text import fold
from rules.vocabulary import die_pattern

TABLES = "en", *codes()
SORTS = {
    "weapon": "Rostiges Schwert; Langschwert; Zwei Äxte; Wurfäxte; Der Dolch des Königs; "
    "Kurzbogen; Wurfmesser; Morgenstern; Streitkolben +1; Speer aus Eisen; Espada enferrujada; "
    "Velha adaga; Machado de duas mãos; Arco longo; Maça; Maças; Punhais; Par de facas; "
    "Épée de fer; Épée longue; Epée rouillée; Vieille hache; Lance de fer; Arc en if; Arc long; "
    "Masse d’armes; Couteaux; L'épée du roi; Bâton ferré; ESPADA; Espadas cortas; Gran hacha; "
    "Puñales; Espadones; Lanza de hierro; Cuchillo (oxidado); Bastón",
    "armour": "Kettenhemd; Lederrüstung; Alter Topfhelm; Schuppenpanzer; Cota de malha; "
    "Armadura de couro; Couraça; Cottes de mailles; Heaume; Casque à cornes; Cuir clouté; "
    "Cota de malla élfica; Yelmo; Coraza abollada",
    "shield": "Rundschild; Schild mit Wappen; Escudo de madeira; Broquel; Petit bouclier; Rodela",
    "food": "Rationen; Eiserne Rationen; Reiseproviant; Äpfel; Roggenbrot; Hartkäse; Dörrfleisch; "
    "Rações; Racoes; Rações de viagem; Pães; Maçã; Maçãs; Queijo de cabra; Saco de provisões; "
    "Vivres; Pain de seigle; Viande séchée; Fruits secs; Sac de rations; Raciones; Ración; "
    "Pan de centeno; Carne seca; Queso; Manzanas",
    "light": "Fackeln; Pechfackel; Öllampe; Talgkerzen; Tochas; Lampião; Velas de cera; Torche; "
    "Lanterne sourde; Bougies; Antorchas; Faroles; Lámpara de aceite",
    "gear": "Schwertöl; Öl für Schwerter; Schwertscheide; Regenbogen; Ellenbogen; Zauberstab; "
    "Kletterausrüstung; Heilpflanze; Türschild; Spielzeugschwert; Spielzeughammer; Lampenöl; "
    "Vergifteter Apfel; Giftapfel; Verdorbene Ration; Hundefleisch; Goldener Apfel; Gift; "
    "Óleo de espada; Bainha de adaga; Espada de brinquedo; Maca; Maçã envenenada; Arco-íris; "
    "Ração de cavalo; Pão dos mortos; Besta de carga; Huile de lance; Fourreau d'épée; "
    "Rations empoisonnées; Pomme de pin; Pomme d'or; Arc-en-ciel; Carreaux d'arbalète; "
    "Aceite de espada; Manzana de la discordia; Carne podrida; Escudo de armas; Pan de oro",
}
# English words that are a weapon, armour, food or a light in another language.
ENGLISH_GEAR = (
    "Pain; Pain killer; Pan; Frying pan; Panes of glass; Arc; Arc lamp oil; Lance pennant; "
    "Lame horse; Sable cloak; Tea; Baton; Speck of dust; Lard; Decoration; Sense of humour; "
    "Ration book; Fruit basket; Katana oil; Sabre tooth; Elmo's fire; Masse; Stab vest"
)


@pytest.fixture(params=TABLES)
def any_table(request):
    with speaking(language_for(request.param)):
        yield request.param


def at(code):
    return speaking(language_for(code))


def test_an_item_is_known_whatever_the_table_speaks(any_table):
    named = [(name, sort) for sort, names in SORTS.items() for name in names.split("; ")]
    assert [(name, sort_of(name)) for name, sort in named if sort_of(name) != sort] == []


def test_an_english_name_is_not_read_as_another_language():
    with at("en"):
        assert [name for name in ENGLISH_GEAR.split("; ") if sort_of(name) != "gear"] == []
        assert not any(map(lists.ware, ["Lance", "Arc", "Helm", "Plane", "Sac", "Maçã"]))
        assert [lists.trait(name) for name in ("Agile", "Stark")] == ["Agile", "Stark"]
        assert {sort_of(name) for name in ("Gift cheese", "Half a loaf")} == {"food"}
        assert sort_of("Fleur de lis shield") == "shield"


@pytest.mark.parametrize(
    ("code", "name", "sort"),
    [
        ("fr", "Pain", "food"),
        ("fr", "Arc", "weapon"),
        ("es", "Pan", "food"),
        ("es", "Tea", "light"),
    ],
)
def test_such_a_word_is_known_at_its_own_table_by_any_reader(code, name, sort):
    with speaking(language_for("de").at(language_for(code))):
        assert sort_of(name) == sort


def test_each_name_on_the_lists_is_known_as_what_it_names(any_table):
    for ware in lists.WARES:
        name = lists.called(ware.name)
        assert lists.ware(name) == lists.ware(name.partition(" (")[0]) == ware
        assert gear.supply_of(ware.item()) == gear.supply_of(Item(ware.name))
        assert good_for(name) == good_for(ware.name)
        assert sort_of(name) in PROTECTING or not ware.protects
    assert tuple(lists.trait(lists.called(name)) for name in lists.TRAITS) == lists.TRAITS
    assert all(good_for(lists.called(name)) == good_for(name) for name in lists.TRAITS)


@pytest.mark.parametrize("code", codes())
def test_the_typed_words_and_names_are_all_there_and_read_as_babel_reads_them(code):
    text = (languages.FOLDER / f"{code}.po").read_text(encoding="utf-8")
    entries = [each for each in text.split("\n\n") if "msgctxt" in each]
    catalogue = read_po(io.StringIO("\n\n".join(entries)))
    for context in TYPED, NAMES:
        expected = {each.id: each.string for each in catalogue if each.context == context}
        assert expected and languages.part(code, context) == expected


def test_a_catalogue_may_be_wrapped_and_hold_doubtful_entries(monkeypatch):
    entries = (
        'msgid ""\nmsgstr ""',
        'msgctxt "typed"\nmsgid ""\n"a, "\n"b"\nmsgstr ""\n"c, "\n"\\"d\\""',
        '#, fuzzy\nmsgctxt "typed"\nmsgid "e"\nmsgstr "f"',
        'msgctxt "typed"\nmsgid "g"\nmsgstr ""',
        '#~ msgctxt "typed"\n#~ msgid "h"\n#~ msgstr "i"',
        'msgctxt "typed"\nmsgid "j"\nmsgstr "k"',
    )
    text = "\n\n".join(entries)
    monkeypatch.setattr(languages, "_text", lambda code: text)
    assert languages.part.__wrapped__("xx", TYPED) == {"a, b": 'c, "d"', "j": "k"}


def test_an_english_game_knows_them_without_babel():
    script = (
        "import sys; from data.languages import ENGLISH; from rules.language import speak;"
        "from rules.ozr import loot_line; speak(ENGLISH);"
        "assert loot_line.read(max, '3 moedas, Espada').items[0].protects;"
        "assert 'babel' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("typed", "name", "days"),
    [
        ("Rationen (7 Tage)", "Rationen", 7),
        ("3 Tage Proviant", "Proviant", 3),
        ("Rações (duas semanas)", "Rações", 14),
        ("7 jours de vivres", "vivres", 7),
        ("Tres días de comida", "comida", 3),
    ],
)
def test_days_of_food(any_table, typed, name, days):
    assert counted(typed) == (name, days)


def test_one_ware_stacks_in_every_language_and_rations_are_eaten_first(any_table):
    sheet = Adventurer("Maud", items=(Item("Queso"), Item("Rações", 2)))
    for name in "Torch", "Fackel", "Tochas", "Antorcha":
        sheet = gear.gain(sheet, gear.new_item(name))
    assert gear.eat(sheet, 2).items == (Item("Queso"), Item("Torch", 4))


def test_a_kit_is_given_in_the_language_of_the_table():
    with speaking(language_for("en").at(language_for("de"))):
        sheet = growth.name_trait(creation.new_adventurer("Maud"), "Strong")
        sheet = creation.take_kit(sheet, "Espada, corde et craie, und Glücksbringer")
        names = ["Fackeln", "Rationen", "Schwert", "Seil (15 m)", "Kreide", "Glücksbringer"]
        assert [item.name for item in sheet.items] == names
        assert sheet.traits[0].name == "Stark" and "Strong" not in creation.traits_on_offer(sheet)
        with pytest.raises(Refusal, match="already"):
            growth.gain_trait(sheet, "Fuerte")


DEADLINES = {"2 Tage": 2880, "in einer Woche": 10_080, "eine halbe Stunde": 30, "1,5 Std.": 90}
DEADLINES |= {"1 Tag und 6 Stunden": 1800, "keine": 0, "2 dias e 3 horas": 3060, "meia hora": 30}
DEADLINES |= {"em uma semana": 10_080, "Não": 0, "une demi-heure": 30, "dans 3 jours": 4320}
DEADLINES |= {"2j": 2880, "aucun": 0, "2 DÍAS": 2880, "un dia y 2 horas": 1560, "once horas": 660}


def test_deadlines(any_table):
    assert {typed: minutes_in(typed) for typed in DEADLINES} == DEADLINES
    for typed in "1 Monat", "2 meses", "30s", "un día y medio", "vor 2 Tagen", "1 an":
        with pytest.raises(Refusal):
            minutes_in(typed)


def haul(line):
    found = loot_line.read(lambda sides: sides, line)
    return found.coins, [(item.name, item.quantity, item.worth) for item in found.items]


LOOT = {
    "30 moedas": (30, []),
    "30 MÜNZEN und 2 Fackeln": (30, [("Fackeln", 2, 0)]),
    "2W6x10 GM, ein Ring (im Wert von 50 Münzen)": (120, [("Ring", 1, 50)]),
    "Beutel mit 12 Goldstücken, drei Rubine (je 5 GM)": (12, [("Rubine", 3, 5)]),
    "10 po e duas tochas, 4 gemas (100 moedas no total)": (
        10,
        [("Tochas", 2, 0), ("Gemas", 4, 25)],
    ),
    "30 pièces d’or et une épée, 5 pièces": (35, [("Épée", 1, 0)]),
    "20 monedas de oro y 3 días de raciones": (20, [("Raciones", 3, 0)]),
    "Anillo por valor de 40 mo, 5 monedas de plata": (
        0,
        [("Anillo", 1, 40), ("Monedas de plata", 5, 0)],
    ),
    "Corda (15 m), 10 mètres de chaîne": (
        0,
        [("Corda (15 m)", 1, 0), ("10 mètres de chaîne", 1, 0)],
    ),
    "1,000c, Key E 3": (1000, [("Key E 3", 1, 0)]),
}


def test_loot(any_table):
    assert {line: haul(line) for line in LOOT} == LOOT


def test_loot_that_means_one_thing_here_and_another_there():
    with at("en"):
        assert haul("32 pieces, 3 pies, 2 pp") == (
            0,
            [("Pieces", 32, 0), ("Pies", 3, 0), ("Platinum pieces", 2, 0)],
        )
        with pytest.raises(Refusal):
            haul("1.000 Münzen")
    with at("de"):
        assert haul("1.000 Münzen, W6 GM") == (1006, [])
        gems = haul("Opal (1.000 GM), Opal (5 GM), Opal (5 GM)")[1]
        assert gems == [("Opal (1.000 GM)", 1, 1000), ("Opal (5 GM)", 2, 5)]
    with at("fr"):
        assert haul("1 000 pieces") == (1000, [])
    with at("pt_BR"):
        assert haul("2 pp")[1][0][0] == language_for("pt_BR").sentence("Silver pieces")


def test_the_german_die_needs_its_number_except_at_a_german_table():
    for code, bare in ("en", False), ("fr", False), ("de", True):
        with at(code):
            assert len(muster(lambda sides: sides, "1W4 orcs", [], [])) == 4
            assert bool(re.match(die_pattern(), "w4")) == bare


def foes(line, *prepared):
    met = muster(lambda sides: sides, line, prepared, [])
    names = [(each.name, len(each.traits)) for each in met]
    return [(names.count(each), *each) for each in dict.fromkeys(names)]


FOES = {
    "3 lobos e 1 ogro": [(3, "Lobo", 1), (1, "Ogro", 1)],
    "dois ladrões e um dragão 6 DV": [(2, "Ladrão", 1), (1, "Dragão", 6)],
    "2 cães ferozes, 3 guardas do rei": [(2, "Cão feroz", 1), (3, "Guarda do rei", 1)],
    "1W4 Wölfe und ein Oger (4 TW)": [(4, "Wolf", 1), (1, "Oger", 4)],
    "fünf Ratten, 2 bis 3 Skelette Stufe 2": [(5, "Ratte", 1), (3, "Skelett", 2)],
    "2 graue Wölfe": [(2, "Graue Wölfe", 1)],
    "trois loups gris et une sorcière niveau 3": [(3, "Loup gris", 1), (1, "Sorcière", 3)],
    "2 chevaux, 2 chauves-souris géantes": [(2, "Cheval", 1), (2, "Chauve-souris géante", 1)],
    "2 dragones rojos y tres ratas (2 DG)": [(2, "Dragón rojo", 1), (3, "Rata", 2)],
    "2 wolves and a witch": [(2, "Wolf", 1), (1, "Witch", 1)],
}


def test_foes(any_table):
    wolf = [Monster("Wolf")]  # so that the English line has no guess to make
    assert {line: foes(line, *wolf) for line in FOES} == FOES


def test_foes_that_mean_one_thing_here_and_another_there():
    with at("en"):
        assert foes("elf archer, Ortega y Gasset") == [
            (1, "Elf archer", 1),
            (1, "Ortega y Gasset", 1),
        ]
        assert foes("2 rats of unusual size") == [(2, "Rats of unusual size", 1)]
    with at("de"):
        assert foes("elf Sumpfkröten", Monster("Sumpfkröte", ("", ""))) == [(11, "Sumpfkröte", 2)]
        assert foes("2 Damen, 2 Orks") == [(2, "Damen", 1), (2, "Ork", 1)]
    with at("es"):
        assert foes("lobo y ogro") == [(1, "Lobo", 1), (1, "Ogro", 1)]
        assert fold(foes("2 bribones azules", Monster("Bribón azul"))[0][1]) == "bribonazul"


def test_yes_and_no_in_the_terminal():
    with at("en"):
        for typed, meant in {
            "ja": True,
            "sim": True,
            "Sí": True,
            "non": False,
            "nao": False,
        }.items():
            assert read_line(f"/save advantage:{typed}", all_commands())[1] == {"advantage": meant}
