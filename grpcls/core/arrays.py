"""Array types.

Observations have the shape ``(..., size, dim)`` and scores ``(..., classes)``. Leading axes
broadcast, so code indexes from the right. A state sequence is ``(..., size, 1)`` of integers,
with :data:`GAP` where a state is missing.
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

GAP = -1
