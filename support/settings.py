"""What the tables of an instructor's TOML files have in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError


class SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


def first_problem(error: ValidationError) -> Any:
    """A misspelt key also shows up as a missing one, and the misspelling is the cause."""
    return min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
