"""Limits on input, well above real use. Each is checked before memory is allocated for it."""

MAX_FEATURES = 5_000
MAX_STATES = 2_000
MAX_CHAIN_ORDER = 16
MAX_CLASSES = 1_000
MAX_SIZE = 10**9
"""Observations in one group or training sample of a spec."""
MAX_TRIALS = 10**12
MAX_TRIAL_NUMBERS = 5 * 10**7
"""Numbers that one simulated trial holds at once."""
MAX_CELLS = 100_000
"""Points in a spec's grid."""
MAX_SPEC_BYTES = 2**20
MAX_SPEC_DEPTH = 20
MAX_SPEC_VALUES = 200_000
"""Values in a spec once its aliases are expanded."""
MAX_WORKERS = 1_024
"""Processes on one machine."""
