"""Trains the expander, the summariser and the classifiers."""
