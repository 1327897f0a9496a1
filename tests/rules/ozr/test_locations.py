import pytest

from rules.ozr.locations import Location, TableEntry
from rules.secrecy import hidden, public


@pytest.mark.parametrize("sign", ["blind|| | 2 eels | A wet track", "|blind|| | A wet track"])
def test_an_entry_that_was_stored_split_within_its_bars_tells_no_secret(sign):
    met = Location("Fen", (TableEntry("Eels", sign),) * 2).met(1)
    assert public(met.sign) == ""
    assert "blind" in hidden(met.sign) and "A wet track" in hidden(met.sign)
