"""``auto``: many classifiers, blended and calibrated by cross-validation over groups."""
