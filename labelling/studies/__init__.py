"""What experimenters do to run a study."""
