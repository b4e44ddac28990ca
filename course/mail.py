"""Sending emails through the institution's SMTP server, with a cause for each that was not taken."""

import os
import smtplib
import ssl
import time
from contextlib import suppress
from email.charset import QP, Charset
from email.header import Header
from email.message import Message
from email.utils import formatdate, make_msgid
from enum import StrEnum, auto
from typing import NamedTuple, Self

from ..support.phrases import one_line
from ..templates.text import Text, _
from .mail_settings import PASSWORD_VARIABLE, Mail, smtp_address

TIMEOUT_SECONDS = 30
DROPS_IN_A_ROW = 3  # after which the server is given up on
REPLY_KEPT = 200  # characters


class Cause(StrEnum):
    NO_ADDRESS = auto()
    BAD_ADDRESS = auto()
    SHARED_ADDRESS = auto()
    REFUSED = auto()
    DROPPED = auto()
    UNREACHABLE = auto()
    INSECURE = auto()
    NO_PASSWORD = auto()
    NOT_ALLOWED = auto()


_CAUSES = {
    Cause.NO_ADDRESS: _("The roster gives no email address."),
    Cause.BAD_ADDRESS: _("This is not one email address in Latin letters."),
    Cause.SHARED_ADDRESS: _("Another student has the same email address."),
    Cause.REFUSED: _("The mail server refused this email."),
    Cause.DROPPED: _("The connection to the mail server was lost."),
    Cause.UNREACHABLE: _("The mail server cannot be reached."),
    Cause.INSECURE: _("There is no secure connection to the mail server."),
    Cause.NO_PASSWORD: _("The mail server's password is not set, or is not in ASCII."),
    Cause.NOT_ALLOWED: _("The mail server refused the sender, the username or the password."),
}


class Failure(NamedTuple):
    cause: Cause
    detail: str = ""  # the server's or the system's own words

    @property
    def text(self) -> Text:
        return _CAUSES[self.cause]

    def __str__(self) -> str:
        return f"{self.text.message} ({self.detail})" if self.detail else self.text.message


class Letter(NamedTuple):
    to: str
    sender_name: str
    subject: str
    body: str


def _failure(cause: Cause, error: OSError) -> Failure:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        error = smtplib.SMTPResponseException(*next(iter(error.recipients.values())))
    words = str(error)
    if isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_error
        words = f"{error.smtp_code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"
    return Failure(cause, one_line(words)[:REPLY_KEPT])


def _message(settings: Mail, letter: Letter, sender: str, to: str) -> Message:
    """Names and titles are always encoded, so that no mail program takes a part of one for syntax."""
    message, charset = Message(), Charset("utf-8")
    origin = Header(one_line(letter.sender_name), "utf-8", header_name="From")
    origin.append(f"<{sender}>", "us-ascii")
    message["From"], message["To"] = origin, to  # pyright: ignore[reportArgumentType]
    if settings.reply_to:
        message["Reply-To"] = smtp_address(settings.reply_to) or ""
    message["Subject"] = Header(one_line(letter.subject), "utf-8", header_name="Subject")  # pyright: ignore[reportArgumentType]
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=sender.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    charset.body_encoding = QP
    message.set_payload(letter.body, charset)
    return message


class Outbox:
    """Connects when it first has something to send, and again after the connection is lost."""

    def __init__(self, settings: Mail, password: str | None = None) -> None:
        self._settings, self._password = settings, password or os.environ.get(PASSWORD_VARIABLE, "")
        self._connection: smtplib.SMTP | None = None
        self._given_up: Failure | None = None
        self._drops, self._next_turn = 0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._connection:
            with suppress(OSError):  # all that was taken has been acknowledged
                self._connection.quit()
        self._disconnect()

    def send(self, letter: Letter) -> Failure | None:
        """None once the server has taken the email."""
        if not (to := smtp_address(letter.to)):
            return Failure(Cause.BAD_ADDRESS if letter.to else Cause.NO_ADDRESS)
        if not self._given_up:
            self._wait_turn()
            self._given_up = None if self._connection else self._connect()
        if self._given_up or not self._connection:
            return self._given_up
        sender = smtp_address(self._settings.sender) or ""
        try:
            self._connection.send_message(_message(self._settings, letter, sender, to), sender, [to])
        except OSError as error:  # as all of smtplib's errors are
            return self._not_taken(error, is_connected=self._connection.sock is not None)
        self._drops = 0
        return None

    def _wait_turn(self) -> None:
        if per_minute := self._settings.per_minute:
            time.sleep(max(0, self._next_turn - time.monotonic()))
            self._next_turn = time.monotonic() + 60 / per_minute

    def _not_taken(self, error: OSError, is_connected: bool) -> Failure:
        if isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code >= 500:
            self._given_up = _failure(Cause.NOT_ALLOWED, error)
            return self._given_up
        if isinstance(error, (smtplib.SMTPRecipientsRefused, smtplib.SMTPResponseException)):
            if not is_connected:
                self._disconnect()
            return _failure(Cause.REFUSED, error)
        self._disconnect()
        self._drops += 1
        if self._drops == DROPS_IN_A_ROW:
            self._given_up = _failure(Cause.UNREACHABLE, error)
        return _failure(Cause.DROPPED, error)

    def _connect(self) -> Failure | None:
        settings = self._settings
        if settings.username and not (self._password and self._password.isascii()):
            return Failure(Cause.NO_PASSWORD, PASSWORD_VARIABLE)
        cause = Cause.UNREACHABLE
        try:
            if settings.protection == "tls":
                self._connection = smtplib.SMTP_SSL(
                    *settings.server, timeout=TIMEOUT_SECONDS, context=ssl.create_default_context()
                )
            else:
                self._connection = smtplib.SMTP(*settings.server, timeout=TIMEOUT_SECONDS)
            cause = Cause.INSECURE
            if settings.protection == "starttls":
                self._connection.starttls(context=ssl.create_default_context())
            cause = Cause.NOT_ALLOWED
            if settings.username:
                self._connection.login(settings.username, self._password)
        except OSError as error:
            self._disconnect()
            if isinstance(error, smtplib.SMTPServerDisconnected):
                cause = Cause.DROPPED
            return _failure(Cause.INSECURE if isinstance(error, ssl.SSLError) else cause, error)
        return None

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
