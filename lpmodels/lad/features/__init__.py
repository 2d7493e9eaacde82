"""From a raw table to the binary points that rules test."""
