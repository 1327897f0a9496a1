"""Dice and coins that belong to neither game."""
