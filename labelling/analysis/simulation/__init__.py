"""Simulated participants with known true precisions."""
