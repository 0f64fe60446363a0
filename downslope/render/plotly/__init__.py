"""Marks in Plotly. Figures are plain dicts, because Plotly's own classes validate too slowly."""
