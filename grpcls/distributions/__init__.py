"""Laws that groups are drawn from. A new one is one file and one line here."""

from grpcls.core.registry import Registry

DISTRIBUTIONS = Registry(
    "distribution",
    __name__,
    {
        "normal": "normal:Normal",
        "student-t": "student_t:StudentT",
        "gauss-markov": "gauss_markov:GaussMarkov",
        "wishart": "wishart:Wishart",
        "chi-square": "wishart:ChiSquare",
        "exponential": "exponential:Exponential",
        "markov": "markov:Markov",
        "automaton": "markov:Automaton",
        "esm": "esm:Esm",
    },
)
