"""Reads a LaTeX project into a Paper."""
