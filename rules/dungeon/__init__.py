"""Keyed dungeons, and a party's way through them. None of this is in OZR's text."""
