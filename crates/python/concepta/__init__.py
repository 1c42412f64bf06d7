"""Formal Concept Analysis: the natural groups in a table, as an exact concept lattice."""
