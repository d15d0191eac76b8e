"""The experiments behind docs/paper.md. Each table is a function that yields its heading, then its rows."""
