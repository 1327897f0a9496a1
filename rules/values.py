"""Field types that carry their limits, so that a file is checked as it is read.

What no single field can say, a value says in `fault()`: a phrase that names a field that play could
not have left so, or "" if there is none. It speaks for that value alone, not for those inside it.
"""

from typing import Annotated, TypeAlias

from msgspec import Meta

from rules import limits
from rules.secrecy import Barred, Secret

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.NAME)]
Blank: TypeAlias = Annotated[str, Meta(max_length=limits.NAME)]  # a name that may be empty
Line: TypeAlias = Annotated[str, Meta(max_length=limits.LINE)]
Text: TypeAlias = Annotated[str, Meta(max_length=limits.TEXT)]
BarredLine: TypeAlias = Annotated[Barred, Meta(max_length=limits.LINE)]
BarredText: TypeAlias = Annotated[Barred, Meta(max_length=limits.TEXT)]
SecretLine: TypeAlias = Annotated[Secret, Meta(max_length=limits.LINE)]
SecretText: TypeAlias = Annotated[Secret, Meta(max_length=limits.TEXT)]
Stat: TypeAlias = Annotated[int, Meta(ge=0, le=limits.STAT)]
Number: TypeAlias = Annotated[int, Meta(ge=0, le=limits.NUMBER)]
Allowed: TypeAlias = Annotated[int, Meta(ge=0, le=limits.LATEST * 24 * 60)]
"""Minutes of real time in which to answer. 0 is no deadline."""
Face: TypeAlias = Annotated[int, Meta(ge=1, le=6)]
