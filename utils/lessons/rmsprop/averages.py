"""The moving average, one step at a time."""


def moving_average(average: float, value: float, gamma: float) -> float:
    """The next average: a share gamma of the old one, and the rest from the new value."""
    return gamma * average + (1 - gamma) * value
