"""A fitted model: its file, its SQL, its summary and its checks."""
