"""Conjunctions, and the search for the one of greatest weight."""
