"""What one cell of a spec's grid computes. A spec's ``study`` key names one of these."""

from grpcls.core.registry import Registry

STUDIES = Registry(
    "study",
    __name__,
    {
        "errors": "errors:Errors",
        "formula": "errors:Formulas",
        "efficiency": "efficiency:Efficiency",
        "homogeneity": "homogeneity:Homogeneity",
    },
)
