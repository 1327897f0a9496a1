"""Where released modules and names have gone, so that other people's imports keep working.

Nothing in Rushlight uses an old name. This is no rule, but only here can every package import it.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# A whole module or one `module:name`, and its present home; or a method, and its present name.
_MOVED = {
    "cogs.books.steps": "rules.book.steps",
    "cogs.core.live:landed": "cogs.core.live:card_sent",
    "cogs.core.live:missed": "cogs.core.live:edit_failed",
    "cogs.core.path:Dispatcher.landed": "card_sent",
    "cogs.core.path:Dispatcher.missed": "edit_failed",
    "cogs.core.path:Path": "cogs.core.path:Dispatcher",
    "cogs.core.recent:keep_latest": "rules.old_names:_keep_latest",
    "cogs.core.table:Table.look": "long_read",
    "cogs.core.table:Table.meet": "read_players",
    "cogs.downloads": "cogs.core.downloads",
    "cogs.journal": "cogs.campaigns.journal",
    "cogs.privacy": "cogs.campaigns.privacy",
    "cogs.referee.archive": "cogs.campaigns.archive",
    "cogs.referee.archive:confirm_deletion": "cogs.campaigns.deletion:confirm_deletion",
    "cogs.referee.archive:delete": "cogs.campaigns.deletion:delete",
    "cogs.referee.campaigns": "cogs.campaigns.commands",
    "cogs.referee.channels": "cogs.campaigns.channels",
    "cogs.referee.checks": "cogs.referee.time.checks",
    "cogs.referee.encounters": "cogs.referee.encounters.commands",
    "cogs.referee.fight": "cogs.referee.encounters.fight",
    "cogs.referee.locations": "cogs.world.locations",
    "cogs.referee.moves": "cogs.referee.encounters.moves",
    "cogs.referee.npcs": "cogs.world.npcs",
    "cogs.referee.panel": "cogs.referee.encounters.panel",
    "cogs.referee.safety": "cogs.campaigns.safety",
    "cogs.referee.sessions": "cogs.campaigns.sessions",
    "cogs.referee.time": "cogs.referee.time.commands",
    "cogs.referee.upkeep": "cogs.referee.time.upkeep",
    "cogs.referee.waiting": "cogs.campaigns.waiting",
    "cogs.rolls": "cogs.rolls.commands",
    "cogs.sheets.roster": "cogs.roster",
    "cogs.sheets.roster:Who": "cogs.actors:Who",
    "cogs.sheets.roster:acting": "cogs.actors:acting",
    "cogs.sheets.roster:borrowed": "cogs.actors:borrowed",
    "cogs.sheets.roster:character_names": "cogs.actors:character_names",
    "cogs.sheets.roster:clicked": "cogs.actors:clicked",
    "cogs.sheets.roster:labels": "cogs.actors:labels",
    "cogs.sheets.roster:named": "cogs.actors:named",
    "cogs.sheets.roster:plays": "cogs.actors:plays",
    "cogs.sheets.roster:require_control": "cogs.actors:require_control",
    "cogs.sheets.roster:require_playable": "cogs.actors:require_playable",
    "cogs.sheets.roster:seen": "cogs.actors:seen",
    "cogs.undo": "cogs.campaigns.undo",
    "data.files.campaigns:Export": "data.retired:Export",
    "data.files.campaigns:write_campaign": "data.retired:write_campaign",
    "data.records.entry:Change": "data.records.entry:RecordChange",
    "data.store.batch:Row": "data.store.batch:Stored",
    "data.store.campaigns:add_entries": "data.retired:add_entries",
    "data.store.campaigns:wipe": "data.retired:wipe",
    "data.store.engines:edition": "data.store.engines:data_version",
    "data.store.privacy:ERASED": "data.store.erasure:ERASED",
    "data.store.privacy:erase": "data.retired:erase",
    "data.store.privacy:everything": "data.retired:everything",
    "data.store.scrub:owe": "data.store.scrub:note_due",
    "rules.ozr.clock:Upkeep": "rules.ozr.fatigue:Upkeep",
    "rules.ozr.clock:sleeps_in": "rules.ozr.fatigue:sleeps_in",
    "rules.ozr.clock:strained": "rules.ozr.fatigue:strained",
    "rules.ozr.clock:upkeep": "rules.ozr.fatigue:upkeep",
}
_MODULES = {old.partition(":")[0] for old in _MOVED}


def _keep_latest(kept: dict[Any, Any], key: Any, value: Any, most: int) -> None:
    """Put a value last, and forget the first if that makes too many."""
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]


class _Loader(SourceFileLoader):
    """Runs what is left of a module, if anything, and looks up the rest when it is asked for."""

    def exec_module(self, module: ModuleType) -> None:
        def moved(name: str) -> Any:
            if new := _MOVED.get(f"{self.name}:{name}"):
                return resolve_name(new)
            if self.name in _MOVED and (name == "__all__" or not name.startswith("__")):
                home = import_module(_MOVED[self.name])
                public = [each for each in vars(home) if not each.startswith("_")]
                return public if name == "__all__" else getattr(home, name)
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")

        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = moved
        for old, new in _MOVED.items():
            home, _, name = old.partition(":")
            if home == self.name and "." in name:
                owner, method = name.split(".")
                setattr(vars(module)[owner], method, getattr(vars(module)[owner], new))


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Loader(name, spec.origin or "")
        return spec


sys.meta_path.insert(0, _Finder())
