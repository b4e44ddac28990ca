"""An SMTP server on loopback, which is the only one that any test sends to."""

import re
import socket
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest

URL = "https://marks.example.edu"


class Inbox:
    def __init__(self):
        self.port, self.envelopes = 0, []
        self.refused, self.dropped = set(), set()  # addresses
        self.before_taking = lambda: None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 5.1.1 No such <mailbox>"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.before_taking()
        if self.dropped & set(envelope.rcpt_tos):
            server.transport.abort()
        else:
            self.envelopes.append(envelope)
        return "250 OK"

    @property
    def recipients(self):
        return [address for each in self.envelopes for address in each.rcpt_tos]

    @property
    def messages(self):
        return [message_from_bytes(each.content, policy=policy.default) for each in self.envelopes]

    @property
    def links(self):
        return [re.search(r"(?m)^http\S+", each.get_content())[0] for each in self.messages]

    def table(self, more=""):
        server = f'host = "127.0.0.1"\nport = {self.port}'
        return f'[mail]\n{server}\nfrom = "ci@example.edu"\nurl = "{URL}"\n{more}\n'


@contextmanager
def mail_server(**options):
    controllers, inbox = pytest.importorskip("aiosmtpd.controller"), Inbox()
    with socket.create_server(("127.0.0.1", 0)) as free:
        inbox.port = free.getsockname()[1]
    controller = controllers.Controller(
        inbox, "127.0.0.1", inbox.port, ready_timeout=60, server_hostname="localhost", **options
    )
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
