"""State numbers for the methods that depend on the order of the states."""

from collections.abc import Sequence

from grpcls.core.errors import InputError, listed
from grpcls.core.limits import MAX_STATES
from grpcls.core.transitions import Transitions

UNNUMBERED = Transitions(0)
"""What a rule holds until it meets the data."""


def number_states(
    alphabet: Sequence[str],
    count: int | None,
    names: Sequence[str],
    example: str = "--option states=[a,b,c]",
) -> Transitions:
    """Return the statistic that counts transitions between the states' own numbers.

    States are numbered as ``names`` lists them, or else must be named ``0 .. count - 1``. Without
    either, the highest state in the alphabet is taken for the last. ``example`` shows the user how
    to list names.
    """
    if not alphabet:
        raise InputError("this rule reads states, not numbers. Choose another rule.")
    if len(set(names)) < len(names):
        raise InputError("a state is listed twice. List each once, in order.", "states")
    if names and count not in (None, len(names)):
        raise InputError(f"{len(names)} states are listed, not {count}. Make them agree.", "n")
    if len(names) > MAX_STATES:
        raise InputError(f"{len(names)} states are too many. List at most {MAX_STATES}.", "states")
    known = {name: at for at, name in enumerate(names or map(str, range(count or MAX_STATES)))}
    # A data frame that has gaps holds its whole numbers as floats, and writes 1 as 1.0.
    found = {name: known.get(name, known.get(name.removesuffix(".0"), -1)) for name in alphabet}
    if strangers := [name for name, number in found.items() if number < 0]:
        expected = listed(names) if names else f"0 to {(count or MAX_STATES) - 1}"
        raise InputError(
            f"the states must be {expected}, and the data has {listed(strangers)}. The order of "
            f"the states matters: check n, or list them all in order, as in {example}."
        )
    numbers = tuple(found.values())
    renumbered = numbers != tuple(range(len(numbers)))
    return Transitions(count or len(names) or max(numbers) + 1, numbers if renumbered else ())
