"""Everything that is computed from labels. It knows nothing of Django."""
