"""``python -m lpmodels``."""

from lpmodels.cli import main

main()
