"""What the two families of estimators share: the base class, proofs, records and edits."""
