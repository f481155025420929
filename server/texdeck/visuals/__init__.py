"""Measures, cuts and fits the paper's visuals to a frame, without running TeX."""
