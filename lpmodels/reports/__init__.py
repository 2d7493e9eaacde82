"""Plots of fitted models, and self-contained HTML pages."""
