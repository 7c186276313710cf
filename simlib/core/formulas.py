"""The metrics whose value on new rows a population may know in closed form."""

from enum import Enum, auto


class Formula(Enum):
    SQUARED = auto()
    ABSOLUTE = auto()
    ZERO_ONE = auto()
    R2 = auto()
    AUC = auto()
