"""Users' files and data frames, turned into checked arrays."""
