"""`python -m utils` is the `course` command."""

import sys

from utils.cli import main

sys.exit(main())
