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
        "partition": "partition:Recovery",
        "assignment": "partition:Assignment",
        "selection": "partition:Selecting",
        "pair-ranks": "pairs:PairRanks",
        "pair-errors": "pairs:PairErrors",
        "pair-conditions": "pairs:PairConditions",
        "rank-sum-law": "rank_sums:RankSumLaw",
        "rank-power": "rank_sums:RankPower",
        "markov-bound": "markov_bound:MarkovBound",
        "markov-experiment": "markov_paper:MarkovExperiment",
        "markov-tolerance": "markov_paper:MarkovTolerance",
    },
)
