"""Sentence-level text analysis that needs no neural model."""
