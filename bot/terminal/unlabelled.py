"""Options typed without their names, as in `/coins give 3 to Maud` or `/time pass 2 days`."""

import re

from cogs.core.commands import Option
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import closest, listed, matches, shorten
from rules.vocabulary import and_pattern

_WORD = re.compile(r'"[^"]*"|\S+')
_LABELLED = re.compile(r"([a-z]{2,}):(\w*)")
_QUOTES = {'"': '"', "“": "”", "'": "'"}
_NUMBER = re.compile(r"[+-]?([0-9]{1,30}|[0-9]{1,3}(,[0-9]{3}){1,9})")
_MEASURE = re.compile(
    r"ft\.?|foot|feet|m|metres?|meters?|lbs?|handed|days?'?|weeks?'?", re.IGNORECASE
)
_COUNTS = ("quantity", "price")  # never signed, so that "Sword +1" is a name
_TALLY = re.compile(r"[,;&\[]|\b(?:and|plus|then)\b|(?:^| )-\d|(?:^| )\+?\d.* \+?\d", re.IGNORECASE)


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def is_free_text(option: Option) -> bool:
    """Whether it takes a sentence, rather than a name."""
    return _is_text(option) and option.most >= limits.LINE and option.name != "name"


def is_tally(text: str, options: list[Option]) -> bool:
    """Whether it is a list for /hero gain or /hero lose, which read its numbers and quotes."""
    if [each.name for each in options[:2]] != ["what", "amount"]:
        return False
    return bool(_TALLY.search(text) or re.search(rf"\d.* {and_pattern(sure=True)} ", text))


def unquoted(text: str) -> str:
    """Without the quotes round all of it. Those of "Run" or "hide" are not."""
    quoted = len(text) > 1 and _QUOTES.get(text[0]) == text[-1]
    return text[1:-1] if quoted and (text[0] == "'" or text[-1] not in text[1:-1]) else text


def unlabelled(text: str, options: list[Option]) -> dict[str, str]:
    """Words fill the options that they fit, in order."""
    words, free, given = _WORD.findall(text), list(options), {}
    starts = [found.start() for found in _WORD.finditer(text)]
    if is_tally(text, options):
        # In "2 XP and KEY" the number belongs to one part.
        return {"what": text.strip()}

    def fill(option: Option, value: str) -> None:
        free.remove(option)
        given[option.name] = "true" if option.type is bool else unquoted(value)

    while words:
        if option := _free_text_option(words, free):
            for word in words:
                _refuse_misspelt_label(word, free)
            # "2d6 private" ends in a flag. No such word is ever taken from a sentence.
            ends_dice = option.name == "dice" and len(words) > 1 and re.search(r"\d", words[-2])
            flag = _plainly(words[-1], free) if ends_dice else None
            fill(option, text[starts[-len(words)] : starts[-1] if flag else None].strip())
            if flag:
                fill(flag, words[-1])
            break
        word = words.pop(0)
        if is_number(word) and words and (unit := _unit(words[0], free)):
            fill(unit, word)
            words.pop(0)
        elif words and (word == "@" or (word.lower() == "to" and "to" in [o.name for o in free])):
            continue
        elif not (option := _fitted(word, free, words[0] if words else "")):
            raise _unplaced(word, free)
        elif _runs_on(option, free) and not word.startswith('"'):
            while words and (last := _plainly(words[-1], free)):
                fill(last, words.pop())
            fill(option, " ".join([word, *words]))
            break
        elif _is_text(option) and not word.startswith('"'):
            more = _rest_of_name(words, free)
            fill(option, " ".join([word, *words[:more]]))
            del words[:more]
        else:
            fill(option, word)
    return given


def _is_text(option: Option) -> bool:
    return option.type not in (int, bool) and not option.choices


def _runs_on(option: Option, free: list[Option]) -> bool:
    """Text runs to the end of the line, unless a required option still needs a word."""
    return _is_text(option) and not any(each.required and each is not option for each in free)


def _rest_of_name(words: list[str], free: list[Option]) -> int:
    """How many more words a name takes, as in "Iron rations 2 to Maud" or "Sword +1 Maud"."""
    lower = [word.lower() for word in words]
    if "to" in lower[:-1] and "to" in [each.name for each in free]:
        end = len(lower) - 2 - lower[-2::-1].index("to")
        return end - bool(end and _plainly(words[end - 1], free))
    return int(bool(words) and is_number(words[0]) and not _plainly(words[0], free))


def _unit(word: str, free: list[Option]) -> Option | None:
    numbers = (each for each in free if each.type is int)
    return next((each for each in numbers if each.name in (word.lower(), f"{word.lower()}s")), None)


def _plainly(word: str, free: list[Option]) -> Option | None:
    """The option that a word can only be: a flag's name, a fixed choice or a number."""
    for each in free:
        flag = each.type is bool and each.name == word.lower()
        number = is_number(word) and not (word[0] in "+-" and each.name in _COUNTS)
        if flag or word.lower() in each.choices or (each.type is int and number):
            return each
    return None


def _free_text_option(words: list[str], free: list[Option]) -> Option | None:
    """The option of free text that takes all these words, if they are a sentence."""
    option = next(filter(_is_text, free), None)
    if not option or not is_free_text(option):
        return None
    first, *rest = words
    if _fitted(first, free, "") in free[: free.index(option)]:  # "/save advantage a leap"
        return None
    if first[0] == '"' == first[-1] and (not rest or _plainly(rest[0], free) or rest[0].istitle()):
        return None  # the quotes say where it ends
    return option if option.required or not all(_plainly(each, free) for each in words) else None


def _refuse_misspelt_label(word: str, free: list[Option]) -> None:
    found = _LABELLED.fullmatch(word)
    if found and found[2] and closest(found[1], [each.name for each in free], 0.75):
        raise _unplaced(word, free)


def _unplaced(word: str, free: list[Option]) -> Refusal:
    labels = listed([f"{each.name}:" for each in free], "or")
    if labels:
        return Refusal(
            tr(
                "I cannot tell which option takes “{word}”; leave it out, or use {labels}",
                word=shorten(word),
                labels=labels,
            )
        )
    return Refusal(
        tr("I cannot tell which option takes “{word}”; leave it out.", word=shorten(word))
    )


def _fitted(word: str, free: list[Option], following: str) -> Option | None:
    if not free or _LABELLED.fullmatch(word):
        return None
    first, plain = free[0], _plainly(word, free)
    if first.required:
        # In "3 torches", the number is not the name that the command asks for first.
        # In "10 ft pole" it is part of it.
        counts = plain and plain.type is int and not _MEASURE.fullmatch(following)
        return plain if counts else first
    if first.type is bool and len(word) > 2 and first.name.startswith(word.lower()):
        return first
    return plain or next((o for o in free if _is_text(o) or matches(word, o.choices)), None)
