"""A fitted model, and what is done with it: deciding, saving, checking, SQL."""
