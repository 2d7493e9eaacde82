"""The report of a study: its page, tables and figures. Start at ``report``."""
