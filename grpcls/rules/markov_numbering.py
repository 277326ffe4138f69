"""State numbers for the rules that depend on the order of the states."""

from grpcls.core.errors import InputError, listed
from grpcls.core.limits import MAX_STATES
from grpcls.core.protocols import Problem
from grpcls.core.transitions import Transitions


def number_states(problem: Problem, count: int | None, names: tuple[str, ...]) -> Transitions:
    """Return the statistic that counts transitions between the states' own numbers.

    States are numbered as ``names`` lists them, or else must be named ``0 .. count - 1``. Without
    either, the highest state in the data is taken for the last.
    """
    if not problem.alphabet:
        raise InputError("this rule reads states, not numbers. Choose another rule.")
    if len(set(names)) < len(names):
        raise InputError("a state is listed twice. List each once, in order.", "states")
    if names and count not in (None, len(names)):
        raise InputError(f"{len(names)} states are listed, not {count}. Leave n out.", "n")
    if len(names) > MAX_STATES:
        raise InputError(f"{len(names)} states are too many. List at most {MAX_STATES}.", "states")
    known = {name: at for at, name in enumerate(names or map(str, range(count or MAX_STATES)))}
    numbers = tuple(
        known.get(name, known.get(name.removesuffix(".0"), -1)) for name in problem.alphabet
    )
    if strangers := [name for name, at in zip(problem.alphabet, numbers, strict=True) if at < 0]:
        expected = listed(names) if names else f"0 to {count - 1}" if count else "0, 1, 2 and so on"
        raise InputError(
            f"the data has the states {listed(strangers)}, which are not among {expected}. This "
            "rule depends on the order of the states: correct n, or list all of them in order, "
            "as in --option states=[a,b,c]."
        )
    renumbered = numbers != tuple(range(len(numbers)))
    return Transitions(count or len(names) or max(numbers) + 1, numbers if renumbered else ())
