"""What a person is told when their launch is refused."""

from ...integrations.lti.launches import Objection
from ...templates.text import _

OBJECTIONS = {
    Objection.MALFORMED: _(
        "The LMS's message is incomplete. Open the activity again from your course. "
        "If that fails, show this page to your instructor."
    ),
    Objection.ALGORITHM: _(
        "The LMS's message is not signed with RS256. Ask its administrator to check the tool's settings."
    ),
    Objection.UNKNOWN_LMS: _(
        "This LMS is not registered with this server. Ask your instructor to register it, "
        "or to check its issuer and client id."
    ),
    Objection.AUDIENCE: _(
        "The LMS's message is meant for another tool. Ask your instructor to check the client id."
    ),
    Objection.NO_KEYS: _("Stepmark could not fetch the LMS's keys. Open the activity again in a minute."),
    Objection.SIGNATURE: _(
        "The message does not carry the LMS's signature. Open the activity again from your course. "
        "If that fails, ask your instructor to check the address of the LMS's keys."
    ),
    Objection.EXPIRED: _(
        "The LMS's message has expired. Open the activity again from your course. "
        "If that fails, ask your instructor to check the clocks of both servers."
    ),
    Objection.DEPLOYMENT: _(
        "This copy of the tool in the LMS is not the registered one. "
        "Ask your instructor to check the deployment id."
    ),
    Objection.OTHER_COURSE: _(
        "This course of the LMS is not bound to a course in Stepmark, so Stepmark cannot find your work. "
        "Show this page to your instructor, who can bind the course on the page LMS."
    ),
    Objection.BOUND_TWICE: _(
        "This course of the LMS is bound to two courses in Stepmark. Ask your instructor to remove one."
    ),
    Objection.USED: _("This sign-in has been used already. Open the activity again from your course."),
    Objection.OTHER_BROWSER: _(
        "This sign-in was not begun in this browser, or took too long. Open the activity again from your "
        "course, in a new window and with cookies allowed."
    ),
}
