"""Signing in from an LMS.

A browser may keep no cookie in a frame, so a launch moves to a window of its own before it begins. Only the
choice of an assignment stays in the frame. It signs nobody in, and so needs no cookie.
"""

import hmac
import secrets
from datetime import timedelta

from flask import g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from ...course.store.events import Actor, Role
from ...integrations.lti import launches
from ...integrations.lti.accounts import holder_of, take_account
from ...integrations.lti.addresses import origin_of
from ...integrations.lti.assignments import Assignments
from ...integrations.lti.claims import Launch
from ...integrations.lti.deep_links import points_in_lms, reply_for
from ...integrations.lti.launches import LaunchRefused, Objection, Registered, digest
from ...integrations.lti.record import Account, Doubt, LmsRecord
from ...integrations.lti.registration import CHOOSING, LAUNCH, LOGIN, note_offer
from ...integrations.lti.sync import is_new_non_editing
from ...templates.text import _
from ..access import audience, home_of
from ..guards import for_lms, is_from_our_pages, throttle
from ..logins import cookie_name, cookie_options, course_link, sign_in_from_lms, sign_out
from ..refusals import Refused
from ..served import ServedRelease
from ..site import site
from .courier import courier
from .objections import OBJECTIONS
from .view import blueprint, lms_page, notice, registered, served_assignments, server_origin

LAUNCH_LIFETIME = timedelta(minutes=10)
REFRESH_SECONDS = 2

_IN_FRAME = "frame-"  # begins a state that no cookie is tied to


@blueprint.errorhandler(LaunchRefused)
def _object(refused: LaunchRefused) -> tuple[str, int]:
    status = 503 if refused.objection is Objection.NO_KEYS else 403
    return notice(status, OBJECTIONS[refused.objection], refused.detail)


def _cookie_for(state: str) -> str:
    """Names a cookie for each launch, since several tabs may open together."""
    return cookie_name(f"launch-{digest(state)[:12]}")


@blueprint.route(LOGIN, methods=["GET", "POST"])
@audience("anyone")
@for_lms
def login() -> ResponseReturnValue:
    hints = request.values.to_dict()
    if not (hints.get("iss") and hints.get("login_hint")):
        raise Refused(400, OBJECTIONS[Objection.MALFORMED], detail="iss, login_hint")
    platforms = [
        each.platform
        for each in registered()
        if each.platform.issuer == hints["iss"] and hints.get("client_id") in (None, each.platform.client_id)
    ]
    if not platforms:
        detail = f"issuer {hints['iss'][:200]}, client id {hints.get('client_id', '')[:200]}"
        raise LaunchRefused(Objection.UNKNOWN_LMS, detail)
    platform = max(platforms, key=lambda each: each.deployment_id == hints.get("lti_deployment_id"))
    server, target = server_origin(), hints.get("target_link_uri", "")
    is_framed = request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    if is_framed and not target.endswith(CHOOSING):
        choosing = None if "?" in target else hints | {"target_link_uri": server + CHOOSING}
        return lms_page("open", address=LOGIN, hints=hints, choosing=choosing)
    secret = secrets.token_hex(20)
    state = _IN_FRAME + secret if is_framed else digest(secret)
    response = redirect(launches.authorisation_url(platform, hints, state, server + LAUNCH))
    if not is_framed:
        response.set_cookie(_cookie_for(state), secret, max_age=LAUNCH_LIFETIME, **cookie_options())
    return response


@blueprint.post(LAUNCH)
@audience("anyone")
@for_lms
def launch() -> ResponseReturnValue:
    state, token = request.form.get("state", ""), request.form.get("id_token", "")
    if not token:
        raise Refused(
            400, OBJECTIONS[Objection.MALFORMED], detail=request.form.get("error", "id_token")[:200]
        )
    secret = request.cookies.get(_cookie_for(state))
    if not (secret or state.startswith(_IN_FRAME)) and request.origin and not is_from_our_pages():
        # Another site's form comes without our cookies. Sent again from our own page, it has them.
        return lms_page("relay", fields={"state": state, "id_token": token})
    launch, courses = launches.verified(token, state, registered())
    is_bound_here = secret and hmac.compare_digest(digest(secret).encode(), state.encode(errors="replace"))
    if not (is_bound_here or (launch.choice and state.startswith(_IN_FRAME))):
        raise LaunchRefused(Objection.OTHER_BROWSER)
    response = make_response(
        _admit(launch, courses[0]) if courses[0].platform.context_id else _offer(launch, courses)
    )
    response.delete_cookie(_cookie_for(state), **cookie_options())
    return response


def _offer(launch: Launch, courses: list[Registered]) -> ResponseReturnValue:
    if launch.member.role is not Role.INSTRUCTOR:
        raise LaunchRefused(Objection.OTHER_COURSE, f"context id {launch.context.id}")
    for each in courses:
        launches.spend(each.record, launch)
        note_offer(each.record, launch)
    return lms_page("unbound", context=launch.context), 403


def _admit(launch: Launch, course: Registered) -> ResponseReturnValue:
    record, role = course.record, launch.member.role
    assignments, name = served_assignments(site(), record), launches.named_assignment(launch)
    releases = site().of_course(record.course.id)
    wanted = name in assignments and assignments[name].record.release.id
    served = next((each for each in releases if each.release.id == wanted), releases[-1])
    g.language = served.release.language
    is_non_editing = role is Role.INSTRUCTOR and is_new_non_editing(record, course.platform, launch)
    with record.transaction():
        launches.spend(record, launch)
        is_news = launches.note_services(course, launch, name if wanted else None)
        account = role and take_account(record, course.platform.issuer, launch, role, is_non_editing)
        holder = account and holder_of(record, account)
    if is_news or role is not Role.STUDENT:
        courier().ask_for_sync(record)
    if launch.choice:
        return _choose(launch, course, holder, assignments)
    if not (holder and _is_enrolled(record, holder, served)):
        return _turn_away(account)
    if name and not wanted:
        message = _("This activity names an assignment that the course does not have. Tell your instructor.")
        return _signed_out(notice(404, message, name[:200]))
    return _sign_in(holder, served, is_named=bool(wanted))


def _is_enrolled(record: LmsRecord, holder: Actor, served: ServedRelease) -> bool:
    if holder.role is not Role.STUDENT or holder.id in served.students:
        return True
    return any(not each.left for each in record.course.people.read(id=holder.id))


def _turn_away(account: Account | None) -> Response:
    if not account:
        message = _(
            "The LMS says that you are neither a student nor a teacher of this course. "
            "Ask the instructor to enrol you there, then open the activity again."
        )
    elif account.role is not Role.STUDENT or account.student_id:
        message = _(
            "You are no longer in this course in Stepmark. If that is a mistake, tell the instructor."
        )
    elif account.doubt in (Doubt.STAFF, Doubt.NON_EDITING, Doubt.TEST_USER):
        message = _(
            "You opened the activity as a student, but yours is a teacher's account or a test account. "
            "Only real students have sheets. Return to your role as a teacher, then open the activity again."
        )
    else:
        message = _(
            "Stepmark cannot tell which student of the roster you are. Ask your instructor to confirm it on "
            "the page LMS, then open the activity again."
        )
    return _signed_out(notice(403, message))


def _signed_out(reply: ResponseReturnValue) -> Response:
    """Adds a sign-out to the reply, since the browser may still hold its previous user's login."""
    response = make_response(reply)
    sign_out(response)
    return response


def _sign_in(holder: Actor, served: ServedRelease, *, is_named: bool) -> Response:
    g.served, g.holder = served, holder
    throttle("login")
    address = home_of(served, holder) if is_named else url_for("access.home")
    if holder.role is Role.STUDENT and holder.id not in served.students:
        courier().wake()
        address = url_for("lti.joining", home=None if is_named else 1)
    response = redirect(address, 303)
    sign_in_from_lms(response, served, holder)
    return response


def _choose(
    launch: Launch, course: Registered, holder: Actor | None, assignments: Assignments
) -> ResponseReturnValue:
    assert launch.choice
    if not (holder and holder.role is Role.INSTRUCTOR):
        message = _(
            "Only an instructor can add an assignment to the LMS, and Stepmark does not know you as one. "
            "Ask an instructor of the course to add it."
        )
        return notice(403, message)
    if not (origin := origin_of(launch.choice.deep_link_return_url)):
        return notice(400, OBJECTIONS[Objection.MALFORMED], "deep_link_return_url")
    g.form_target, server = origin, server_origin()
    is_several = launch.choice.accept_multiple and len(assignments) > 1
    return lms_page(
        "choose",
        address=launch.choice.deep_link_return_url,
        choices=[
            (
                each.record.release,
                points_in_lms(launch, each),
                reply_for(course, launch, {name: each}, server),
            )
            for name, each in assignments.items()
        ],
        everything=is_several and reply_for(course, launch, assignments, server),
    )


@blueprint.get("/r/<release>/joining")
@audience("anyone")
def joining() -> ResponseReturnValue:
    """A joiner is signed in at once, but admitted only when their sheet has been drawn."""
    if g.holder:
        return redirect(
            url_for("access.home") if "home" in request.args else home_of(g.served, g.holder), 303
        )
    if not course_link(g.served):
        return redirect(url_for("access.home"), 303)
    platform = LmsRecord(g.served.record.course).platform()
    if platform and platform.draw_failure:
        return notice(503, _("Your sheets could not be drawn. Tell your instructor."))
    body, status = notice(202, _("Welcome. Your sheets are being drawn, and this page will go on by itself."))
    return body, status, {"Refresh": str(REFRESH_SECONDS)}
