"""Downslope's entry point: `streamlit run app.py`."""

from downslope.ui import shell

shell.run()
