"""What every other package builds on: protocols, errors, settings and summaries."""
