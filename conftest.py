"""Settings shared by the tests and the notebooks."""

import os

from hypothesis import settings

os.environ["COURSE_DEVICE"] = "cpu"  # the saved outputs come from the CPU

settings.register_profile("course", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("course")
