"""Limits on input, well above real use. Each is checked before memory is allocated for it."""

MAX_FILE_BYTES = 4 * 10**9
MAX_FILE_CELLS = 2 * 10**9
MAX_SHEET_CELLS = 25 * 10**6
"""Cells of a workbook's sheet, from A1 to the farthest one."""
MAX_COLUMNS = 20_000
MAX_FEATURES = 5_000
MAX_STATES = 2_000
MAX_CHAIN_ORDER = 16
MAX_ESM_UNITS = 10**9
"""1 / D, the units of probability in one row of a matrix."""
MAX_OPTIMAL_UNITS = 1_000
"""1 / D for the exact likelihood of a subclass, whose work grows as its square."""
MAX_BOUND_UNITS = 10_000
"""1 / D for the guaranteed length, which grows as its square."""
MAX_BOUND_WORK = 4_000_000
"""n / D for the guaranteed length."""
MAX_CLASSES = 1_000
MAX_SIZE = 10**9
"""Observations in one group or training sample of a spec."""
MAX_TRIALS = 10**12
MAX_TRIAL_NUMBERS = 5 * 10**7
"""Numbers that one simulated trial holds at once."""
MAX_GROUP_READINGS = 5 * 10**7
"""Objects times rounds times features in one group of a homogeneity test, gaps included."""
MAX_CELLS = 100_000
"""Points in a spec's grid."""
MAX_SPEC_BYTES = 2**20
MAX_SPEC_DEPTH = 20
MAX_SPEC_VALUES = 200_000
"""Values in a spec once its aliases are expanded."""
MAX_WORKERS = 1_024
"""Processes on one machine."""
