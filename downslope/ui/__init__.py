"""The widgets, and the component that mounts the player. Only this package imports Streamlit."""
