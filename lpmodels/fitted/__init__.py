"""What is done with any fitted estimator: saving, loading, verifying and resampling."""
