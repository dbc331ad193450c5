"""Judged pairs as a test bench for models, and as training data for one."""
