"""The error for mistakes that a user can mend."""


class CourseError(ValueError):
    """Bad input or settings. Its message is one line that names the cause."""
