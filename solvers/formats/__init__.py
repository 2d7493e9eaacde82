"""Model files, written for export and for the solvers that read one."""
