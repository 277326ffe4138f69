"""Timings of grpcls as ratios to its peers. Run ``python -m benchmarks --help``."""
