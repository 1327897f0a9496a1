"""The commands' descriptions and choices in each language. Their names stay English."""

import discord
from discord import app_commands

from data import languages

_Where = app_commands.TranslationContextLocation
_TRANSLATED = {
    _Where.command_description,
    _Where.group_description,
    _Where.parameter_description,
    _Where.choice_name,
}


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = languages.language_for(locale.value)
        if not isinstance(language, languages.Translated) or context.location not in _TRANSLATED:
            return None
        return languages.part(language.code, languages.COMMANDS).get(string.message)
