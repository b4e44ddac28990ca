"""What the routes for an LMS have in common. Their pages may stand in its frame, so they show no sign-in."""

from typing import Any

from flask import Blueprint, current_app, request

from ...integrations.lti.addresses import origin_of
from ...integrations.lti.assignments import Assignments, by_name
from ...integrations.lti.launches import Registered
from ...integrations.lti.platform_keys import PlatformKeys
from ...integrations.lti.record import LmsRecord
from ...templates.text import Text, _
from ..pages import page
from ..refusals import Refused
from ..site import Site, site

blueprint = Blueprint("lti", __name__)


def lms_page(template: str, /, **context: Any) -> str:
    return page(f"lti/{template}.html.jinja", **context)


def notice(status: int, message: Text, detail: str = "") -> tuple[str, int]:
    return lms_page("notice", message=message, detail=detail, status=status), status


@blueprint.errorhandler(Refused)
def _refuse(refused: Refused) -> tuple[str, int]:
    return notice(refused.status, refused.message, refused.details.get("detail", ""))


def server_origin() -> str:
    """Without --url the Host header is believed, but only if it names this computer."""
    if origin := origin_of(site().origin or f"http://{request.host}"):
        return origin
    raise Refused(400, _("An LMS needs this server to be behind HTTPS, and to be started with `--url`."))


def registered() -> list[Registered]:
    """Returns the served courses that have an LMS."""
    keys: dict[str, PlatformKeys] = current_app.extensions.setdefault("stepmark.platform_keys", {})
    records = (LmsRecord(record) for _file, record in site().courses())
    return [
        Registered(each, platform, keys.setdefault(platform.jwks_url, PlatformKeys()))
        for each in records
        if (platform := each.platform())
    ]


def served_assignments(served_by: Site, record: LmsRecord) -> Assignments:
    releases = ((each.record, each.students) for each in served_by.of_course(record.course.id))
    file = next(file for file, course in served_by.courses() if course.id == record.course.id)
    return by_name(file, releases)
