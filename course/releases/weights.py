"""Reweighting and dropping items. Marks follow at once, since step marks are stored as shares."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...support.errors import InputError, unknown
from ..assignments.assignment import MOST_POINTS
from ..store.events import Kind
from .record import open_record
from .release import Credit, Release, held_release


def reweight(release: Path | str, item: str, points: float) -> Release:
    """Gives an item, or every item of a pool, other points. It also brings back one that was dropped."""
    if not (math.isfinite(points) and 0 <= points <= MOST_POINTS):
        raise InputError(f"points must be from 0 to {MOST_POINTS:,}")
    with held_release(Path(release)) as (opened, _students):
        names, others = _items_meant(opened, item)
        if any(float(opened.worth(other)) != points for other in others):
            pool = _pool_of(opened, item)
            raise InputError(
                f"'{item}' is in the pool '{pool}', so students' totals would differ."
                f" Name the pool, or drop the item with --credit full or --credit average",
                opened.folder,
            )
        credit = {name: rule for name, rule in opened.credit.items() if name not in names}
        revised = replace(opened, points=opened.points | dict.fromkeys(names, float(points)), credit=credit)
        return _save(revised, Kind.REWEIGHTED if points else Kind.DROPPED, item=item, points=points)


def drop(release: Path | str, item: str, credit: Credit | None = None) -> Release:
    """Takes an item out of the total, or gives its points in full or by the student's other work."""
    if credit is None:
        return reweight(release, item, 0)
    if credit not in ("full", "average"):
        raise InputError(unknown("credit", credit, ("full", "average")))
    with held_release(Path(release)) as (opened, _students):
        names, others = _items_meant(opened, item)
        points = {name: worth for name, worth in opened.points.items() if worth or name not in names}
        if not opened.worth(names[0]) and others:
            raise InputError(
                f"the pool '{_pool_of(opened, item)}' is dropped; reweight it first", opened.folder
            )
        revised = replace(opened, points=points, credit=opened.credit | dict.fromkeys(names, credit))
        return _save(revised, Kind.DROPPED_WITH_CREDIT, item=item, credit=credit)


def _pool_of(release: Release, name: str) -> str | None:
    return next((item.pool for item in release.assignment.exercise if item.name == name), None)


def _items_meant(release: Release, name: str) -> tuple[list[str], list[str]]:
    """The item or the pool's items, and the rest of a single item's pool."""
    items, pools = release.assignment.exercise, release.assignment.pools
    names = [item.name for item in items]
    if name in names:
        pool = _pool_of(release, name)
        return [name], [item.name for item in items if pool and item.pool == pool and item.name != name]
    if name in pools:
        return [item.name for item in items if item.pool == name], []
    raise InputError(unknown("item", name, [*names, *pools]), release.folder)


def _save(release: Release, kind: Kind, **details: Any) -> Release:
    if not any(release.is_marked(item.name) for item in release.assignment.exercise):
        raise InputError("would have no item left to mark", release.folder)
    with open_record(release) as record, record.transaction():
        record.save_settings()
        record.log([record.event(kind, **details)])
    return release
