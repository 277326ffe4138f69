"""Results as terminal tables, CSV, JSON, Markdown, LaTeX, figures and HTML."""
