"""Deadlines, and what missing one costs."""

import math
import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...engine.arithmetic import Fraction
from ...support.settings import SettingsTable
from ...templates.language import Language
from ...templates.text import Text, _

QUIZ_GRACE = timedelta(seconds=15)  # after a quiz's end, for what is still on its way


def _refuse_percentage(value: Any) -> Any:
    written = re.fullmatch(r"(\d{1,3}(?:\.\d{1,6})?) ?(%?)", str(value))
    if written and (0 if written[2] else 1) < (percent := float(written[1])) <= 100:
        raise ValueError(f"write {percent / 100:g} for {percent:g}%")
    return value


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_refuse_percentage)]
Hours = Annotated[float, Field(ge=0, le=24 * 366)]


class LateRules(SettingsTable):
    penalty: Share = 0.0  # the share of the score that is lost for each period begun
    period_hours: Annotated[Hours, Field(ge=0.01)] = 24.0
    most: Share = 1.0
    grace_minutes: Annotated[int, Field(ge=0, le=60 * 24 * 366)] = 0
    closes_after_hours: Hours | None = None

    def penalty_terms(self, language: Language) -> list[Text]:
        """What students are told that lateness costs."""
        if not (self.penalty and self.most) or self.closes_after_hours == 0:
            return []
        share, hours = language.score(100 * self.penalty), language.score(self.period_hours)
        terms = [
            _("Late work loses @share% of its mark for each day begun.", share=share)
            if self.period_hours == 24
            else _(
                "Late work loses @share% of its mark for each period of @hours h begun.",
                share=share,
                hours=hours,
            )
        ]
        if self.most < 1:
            terms.append(_("It loses at most @share%.", share=language.score(100 * self.most)))
        if self.grace_minutes:
            terms.append(_("Work up to @n min after the deadline counts as on time.", n=self.grace_minutes))
        return terms

    def closing(self, deadline: datetime | None) -> datetime | None:
        """When late work is no longer taken."""
        return (
            self.open_until(deadline, deadline) if deadline and self.closes_after_hours is not None else None
        )

    def lateness(self, time: datetime | None, deadline: datetime | None) -> timedelta | None:
        """None for work that is on time, or whose time is not known."""
        if time is None or deadline is None:
            return None
        late = _overrun(time, deadline)
        return late if late > timedelta(minutes=self.grace_minutes) else None

    def is_closed(self, time: datetime | None, deadline: datetime | None) -> bool:
        late = self.lateness(time, deadline)
        return bool(
            late and self.closes_after_hours is not None and late > timedelta(hours=self.closes_after_hours)
        )

    def open_until(self, time: datetime, deadline: datetime) -> datetime | None:
        """The end of the grace and of any stated period for late work, unless `time` is past it."""
        closes = self.closes_after_hours
        if self.lateness(time, deadline) if closes is None else self.is_closed(time, deadline):
            return None
        return deadline.astimezone(UTC) + max(
            timedelta(minutes=self.grace_minutes), timedelta(hours=closes or 0)
        )

    def share_lost(self, time: datetime | None, deadline: datetime | None) -> Fraction:
        if not (late := self.lateness(time, deadline)):
            return Fraction(0)
        if self.is_closed(time, deadline):
            return Fraction(1)
        periods = math.ceil(late / timedelta(hours=self.period_hours))
        return min(periods * Fraction(str(self.penalty)), Fraction(str(self.most)))


def _overrun(time: datetime, deadline: datetime) -> timedelta:
    """All of the minute 23:59 meets a deadline of 23:59. In UTC, since local clocks jump."""
    time = time.replace(microsecond=0, second=time.second if deadline.second else 0)
    return time.astimezone(UTC) - deadline.astimezone(UTC)
