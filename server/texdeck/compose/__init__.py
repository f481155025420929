"""Turns a Paper into a Deck: select, segment, plan."""
