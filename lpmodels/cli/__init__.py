"""The command line. A command imports its libraries when it runs, so that ``--help`` is quick."""

from lpmodels.cli.app import main as main
