"""The floor: a bare discord.py bot that answers /save with one line and stores nothing."""

import os
import secrets
import sys
from pathlib import Path
from runpy import run_path

import discord
from discord import app_commands

client = discord.Client(intents=discord.Intents(guilds=True))
tree = app_commands.CommandTree(client)


@tree.command(description="Roll a save")
@app_commands.describe(luck="The luck to roll against")
async def save(interaction: discord.Interaction, luck: int = 3) -> None:
    face = secrets.randbelow(6) + 1
    verdict = "Success" if face <= luck else "Failure"
    await interaction.response.send_message(f"**{verdict}**: rolled {face} against luck {luck}")


@client.event
async def setup_hook() -> None:
    await tree.sync()


if __name__ == "__main__":
    # By path, as importing the stand-in's package would add its server to the floor's memory.
    launch = run_path(str(Path(__file__).parents[1] / "tests/standin/launch.py"))
    launch["point_at"](sys.argv[1])
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
