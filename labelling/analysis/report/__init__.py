"""The report, as figures and as tables."""
