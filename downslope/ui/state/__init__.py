"""What one browser tab holds, and the edits that change it. Nothing here knows Streamlit."""
