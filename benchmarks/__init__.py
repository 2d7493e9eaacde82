"""The speed and memory targets, measured by `python -m benchmarks [NAME ...]`."""
