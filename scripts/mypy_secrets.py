"""A mypy plugin: text that is made from a secret is a secret. See `rules/secrecy.py`.

Without it, `f"{notes}"` would be a plain `str`, as mypy lets any object be formatted.
"""

from collections.abc import Callable, Iterable
from functools import partial

from mypy.nodes import StrExpr
from mypy.plugin import FunctionContext, FunctionSigContext, MethodContext, MethodSigContext, Plugin
from mypy.subtypes import find_member, is_subtype
from mypy.type_visitor import TypeTranslator
from mypy.types import (
    FunctionLike,
    Instance,
    LiteralType,
    TupleType,
    Type,
    TypeAliasType,
    UnionType,
    get_proper_type,
)

SECRET = "rules.secrecy.Secret"
MARKED = "rules.language.Marked"

# Given a secret, each `str` in their signatures stands for one. None may raise a Refusal with it.
KEEP_BARS = {"rules.text.clean", "rules.text.clean_lines"}
HELPERS = {
    "builtins.str.join",
    *(f"rules.text.{name}" for name in ("shorten", "listed", "matches", "meant", "closest")),
    *(f"cogs.core.markup.{name}" for name in ("bold", "italic", "struck", "small", "plain")),
    *(f"cogs.core.markup.{name}" for name in ("escape", "icon", "prose", "quote", "sections")),
    "cogs.core.markup.stressed",
    "rules.text.labelled",
    "rules.book.emphasis.as_stars",
    "rules.book.emphasis.starred",
}
# These take any object and return text. An f-string is `format` and `join` to mypy.
FORMATTERS = {
    "builtins.str",
    "builtins.repr",
    "builtins.format",
    "builtins.str.format",
    "functools._lru_cache_wrapper.__call__",
    "rules.language.trc",
    "rules.language.trn",
    "rules.text.some_of",
}


def secret_in(types: Iterable[Type]) -> Instance | None:
    """The most secret of the types within these."""
    found = []
    for each in map(get_proper_type, types):
        if isinstance(each, Instance):
            found.append(each if each.type.has_base(SECRET) else secret_in(each.args))
        elif isinstance(each, UnionType | TupleType):
            found.append(secret_in(each.items))
    return min(filter(None, found), key=lambda each: len(each.type.mro), default=None)


def wholly(secret: Instance) -> Instance:
    return Instance(next(base for base in secret.type.mro if base.fullname == SECRET), [])


class InPlaceOfStr(TypeTranslator):
    def __init__(self, secret: Instance) -> None:
        super().__init__()
        self.secret = secret

    def visit_instance(self, t: Instance) -> Type:
        return self.secret if t.type.fullname == "builtins.str" else super().visit_instance(t)

    def visit_literal_type(self, t: LiteralType) -> Type:
        return t

    def visit_type_alias_type(self, t: TypeAliasType) -> Type:
        return get_proper_type(t).accept(self)


def helper(keeps_bars: bool, call: FunctionSigContext | MethodSigContext) -> FunctionLike:
    with call.api.msg.filter_errors():
        given = [call.api.get_expression_type(each) for group in call.args for each in group]
    if not (secret := secret_in(given)):
        return call.default_signature
    signature = call.default_signature.accept(
        InPlaceOfStr(secret if keeps_bars else wholly(secret))
    )
    assert isinstance(signature, FunctionLike)
    return signature


def formatter(call: FunctionContext | MethodContext) -> Type:
    secret = secret_in(each for group in call.arg_types for each in group)
    result = call.default_return_type
    return result.accept(InPlaceOfStr(wholly(secret))) if secret else result


def translated(call: FunctionContext) -> Type:
    """A sentence is a format, so it must never be a user's text."""
    sentence = get_proper_type(call.arg_types[0][0])
    marked = isinstance(sentence, Instance) and sentence.type.fullname == MARKED
    if not (marked or isinstance(call.args[0][0], StrExpr)):
        call.api.fail("A sentence must be a literal, or come from later()", call.context)
    return formatter(call)


def replaced(call: FunctionContext) -> Type:
    """msgspec's `replace` takes anything for any field."""
    struct = get_proper_type(call.default_return_type)
    for name, given in zip(call.arg_names[-1], call.arg_types[-1], strict=True):
        if name and isinstance(struct, Instance) and secret_in([given]):
            field = find_member(name, struct, struct)
            if field and not is_subtype(given, field):
                call.api.fail(f'"{name}" cannot hold this secret', call.context)
    return call.default_return_type


class Secrets(Plugin):
    def get_function_signature_hook(self, fullname: str) -> Callable[..., FunctionLike] | None:
        known = fullname in HELPERS or fullname in KEEP_BARS
        return partial(helper, fullname in KEEP_BARS) if known else None

    def get_function_hook(self, fullname: str) -> Callable[..., Type] | None:
        if fullname == "msgspec.structs.replace":
            return replaced
        if fullname == "rules.language.tr":
            return translated
        return formatter if fullname in FORMATTERS else None

    get_method_signature_hook = get_function_signature_hook
    get_method_hook = get_function_hook


def plugin(version: str) -> type[Plugin]:
    return Secrets
