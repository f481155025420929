"""Writes a Deck as Beamer, and typesets it."""
