"""What a study's runs can solve: a module for each kind of problem, listed in ``kinds``."""
