"""Whether a typed answer is one that a riddle takes."""

import re

from rules.book.book import Choice
from rules.text import fold, numbers_to, singulars

_LEAD_IN = re.compile(
    r"(?i)^(?:(?:it['’]?s|it is|is it|you are|i am|the answer is) )?(?:(?:an?|the|my|your) )?(?=\S)"
)
_NUMBERS = {"zero": 0} | numbers_to(12)


def is_right(choice: Choice, typed: str) -> bool:
    """Whatever its case, accents, punctuation, article or number."""
    return any(_forms(typed) & _forms(answer) for answer in choice.answers)


def _forms(answer: str) -> set[str]:
    words = " ".join(re.sub(r"[.,;:!?¿¡…\"“”„«»()*_]", " ", answer).split()) or answer
    bare = _LEAD_IN.sub("", words)
    plural_of = singulars(bare) if len(bare) > 3 else []
    return {str(_NUMBERS.get(form, form)) for form in map(fold, (bare, *plural_of))}
