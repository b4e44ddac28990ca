"""`check SOURCE` from setup.sh, and `grade ROOT` from run_autograder."""

import sys
from pathlib import Path

from ...support.errors import StepmarkError
from .upload import check_keys, grade_upload

if __name__ == "__main__":
    job, folder = sys.argv[1:]
    try:
        {"check": check_keys, "grade": grade_upload}[job](Path(folder))
    except StepmarkError as error:
        sys.exit(f"Error: {error}")
