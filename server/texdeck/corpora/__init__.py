"""Reads data sets of papers and slides, for training and evaluation."""
