"""The exercise checker. Each `lesson_NN` module lists that lesson's checks in order."""

from utils.exercises.notebook import check

__all__ = ["check"]
