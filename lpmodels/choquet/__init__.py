"""Choquistic regression (Hüllermeier and Fallah Tehrani).

``models/choquistic.py`` is the paper's model, and ``fit.py`` is one fit from top to bottom.
"""
