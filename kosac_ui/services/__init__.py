"""What the application computes and stores. Nothing here imports Streamlit."""
