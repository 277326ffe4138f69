"""Specs, seeds, executors and the ledger of finished chunks."""
