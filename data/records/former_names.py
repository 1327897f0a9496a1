"""Names that the journal may still use, though nothing bears them now."""

from data.records.base import Record
from rules.values import Name


class FormerName(Record, frozen=True, kw_only=True):
    """What a player's character or other record was called before it was renamed or deleted.

    Erasure finds such names in what /undo keeps. An export leaves that out, and holds these.
    """

    kind = "former-name"
    undoable = False
    most = None

    name: Name
