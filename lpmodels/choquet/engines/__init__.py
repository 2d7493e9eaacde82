"""The ways to solve a problem. ``choose.py`` says which accepts what."""
