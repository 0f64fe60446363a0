"""Plotly figures, built as plain dicts: Plotly's own classes validate too slowly for every change."""
