"""Measures the models and the decks against data sets."""
