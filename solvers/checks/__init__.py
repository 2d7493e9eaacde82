"""The evidence for a solver's claims, and the retries when a claim does not stand."""
