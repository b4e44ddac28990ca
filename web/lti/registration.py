"""What an LMS reads of us: our public keys, and the address that its administrator pastes."""

from dataclasses import replace

from flask import request
from flask.typing import ResponseReturnValue

from ...integrations.lti import registration
from ...integrations.lti.accounts import LMS
from ...integrations.lti.failures import CallFailed
from ...integrations.lti.keys import public_keys
from ...integrations.lti.record import LmsRecord
from ...templates.text import _
from ..access import audience
from ..guards import for_lms, throttle
from ..refusals import Refused
from ..site import site
from .view import blueprint, lms_page, notice, registered


@blueprint.get(registration.JWKS)
@audience("anyone")
def jwks() -> ResponseReturnValue:
    return {"keys": [key for each in registered() for key in public_keys(each.record.course)]}


@blueprint.get(f"{registration.REGISTER}/<token>")
@audience("anyone")
@for_lms
def register(token: str) -> ResponseReturnValue:
    records = (LmsRecord(replace(record, actor=LMS)) for _file, record in site().courses())
    found = (
        (each, invitation) for each in records if (invitation := registration.invitation_of(each, token))
    )
    record, invitation = next(found, (None, None))
    if not (record and invitation):
        throttle("wrong link")
        raise Refused(404, _("This address has been used, or has expired. Ask the instructor for a new one."))
    if not (configuration := request.args.get("openid_configuration")):
        return notice(
            200, _("This address is for the LMS's administrator, to paste where the LMS adds a tool.")
        )
    try:
        registration.register(record, invitation, configuration, request.args.get("registration_token", ""))
    except CallFailed as error:
        message = _(
            "Nothing was registered. @cause This address is for the LMS at @lms.",
            cause=error.failure.text,
            lms=invitation.lms,
        )
        return notice(409, message, error.detail)
    return lms_page("registered")
