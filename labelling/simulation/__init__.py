"""Simulated participants with known true precisions, for planning and for demonstration."""

from labelling.simulation.filling import fill_simulated_study

__all__ = ["fill_simulated_study"]
