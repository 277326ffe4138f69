"""Group classification: name the class of observations that are known to share one."""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` for this name would slow every command's start
if TYPE_CHECKING:
    from grpcls.api.bound import bound as bound
    from grpcls.api.classify import classify as classify
    from grpcls.api.estimator import GroupClassifier as GroupClassifier
    from grpcls.api.evaluate import evaluate as evaluate
    from grpcls.api.fit import fit as fit
    from grpcls.api.generate import generate as generate
    from grpcls.api.homogeneity import check_homogeneity as check_homogeneity
    from grpcls.api.plan import plan as plan
    from grpcls.api.reproduce import reproduce as reproduce
    from grpcls.api.simulate import simulate as simulate
    from grpcls.core.errors import InputError as InputError

__version__ = "0.1.0"

_HOMES = {
    "GroupClassifier": "api.estimator",
    "InputError": "core.errors",
    "bound": "api.bound",
    "check_homogeneity": "api.homogeneity",
    "classify": "api.classify",
    "evaluate": "api.evaluate",
    "fit": "api.fit",
    "generate": "api.generate",
    "plan": "api.plan",
    "reproduce": "api.reproduce",
    "simulate": "api.simulate",
}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that each command loads only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'grpcls' has no attribute {name!r}")
    return getattr(import_module(f"grpcls.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
