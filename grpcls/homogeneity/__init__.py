"""Tests of whether a group is one class, and ways to split one that is not."""
