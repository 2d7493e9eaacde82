"""Choquet models: a capacity learned from classes, scores or pairs.

They extend the choquistic regression of Hüllermeier and Fallah Tehrani, *Efficient Learning of
Classifiers based on the 2-additive Choquet Integral*, which is "the paper" in this folder.

Begin with ``fit.py``, one fit from top to bottom, and ``models/choquistic.py``, the Pyomo model.

- ``features/`` turns columns into *criteria*: numbers in [0, 1] with which the score rises.
- ``capacity/`` holds set functions. A *term* is the minimum or the maximum of some criteria.
- ``models/`` states the problems, and ``engines/`` solves them.
- ``policy.py``, ``folds.py`` and ``learned.py`` tune what was left at "auto".
- ``result/`` explains, checks and saves a fitted model.
"""
