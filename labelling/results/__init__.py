"""The scoreboard, the export and the evaluation: thin callers of the analysis."""
