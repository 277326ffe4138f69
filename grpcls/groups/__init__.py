"""Real, ragged data: training, deciding, calibrating, evaluating and saving models."""
