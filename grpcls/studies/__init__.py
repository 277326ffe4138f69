"""What one cell of a spec's grid computes. A spec's ``study`` key names one of these."""

from grpcls.core.registry import Registry

STUDIES = Registry(
    "study",
    __name__,
    {
        "errors": "errors:Errors",
        "formula": "errors:Formulas",
        "efficiency": "efficiency:Efficiency",
        "density-errors": "density_errors:DensityErrors",
        "learning": "learning:Learning",
        "student-bounds": "student_bounds:StudentBounds",
        "homogeneity": "homogeneity:Homogeneity",
        "markov-bound": "markov_bound:MarkovBound",
        "markov-experiment": "markov_paper:MarkovExperiment",
        "markov-tolerance": "markov_paper:MarkovTolerance",
    },
)
