"""The readers of tables and bestiaries, taking the first way wherever they would ask."""

from data.formats import preparation
from data.formats.bestiaries import reading as bestiaries
from data.formats.doubts import Doubts
from data.formats.roll_tables import reading


def read_file(content, file_name):
    return reading.read_file(content, file_name, "", Doubts())


def read_typed(text, name):
    return reading.read_typed(text, name, Doubts())


def import_monsters(content, strength="", file_name="x.txt"):
    return bestiaries.import_monsters(content, file_name, strength, Doubts())


def import_locations(content):
    return preparation.import_locations(content, "x.txt", Doubts())
