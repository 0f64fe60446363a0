"""Long work, done by worker processes behind one queue. Nothing here knows Streamlit."""
