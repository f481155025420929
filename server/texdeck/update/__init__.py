"""Merges a new deck with the slides.tex that the author has edited."""
