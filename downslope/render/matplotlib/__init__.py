"""Marks in Matplotlib, for pictures and movies."""
