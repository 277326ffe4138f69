"""Closed forms and quadratures, as functions of plain numbers."""
