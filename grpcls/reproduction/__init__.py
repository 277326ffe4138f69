"""The papers' claims, and verdicts on them."""
