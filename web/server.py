"""Running the server on Waitress."""

import errno
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from waitress.server import create_server

from ..course.marks.issue import issue_marks
from ..support.errors import InputError
from ..support.workers import collecting_seldom
from .app import create_app
from .guards import MOST_REQUEST_BYTES
from .queues import STUDENT_THREADS, Queues
from .quiz_clock import keep_collecting

MOST_CONNECTIONS = 4000
SPARE_FILES = 100  # for the database, keys and templates
IDLE_SECONDS = 30
TURN_SECONDS = 0.0005  # a hand-in gives up the GIL at every query, and must soon get it back


def _connection_limit() -> int:
    """A lecture hall holds more connections than a process may usually open."""
    try:
        import resource
    except ImportError:
        return 500  # all that select() takes on Windows
    with suppress(ValueError, OSError):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = MOST_CONNECTIONS + SPARE_FILES
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return MOST_CONNECTIONS if allowed < 0 else min(MOST_CONNECTIONS, allowed - SPARE_FILES)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        option = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
        raise InputError(
            f"cannot listen on {host}, port {port}: {cause}; choose another with {option}"
        ) from None
    except (TypeError, OverflowError):  # how the socket refuses a name that it cannot encode, or a huge port
        raise InputError(f"cannot listen on {host}, port {port}: there is no such address") from None


def serve(
    releases: Iterable[Path | str] = (),
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    url: str | None = None,
    proxy: str = "127.0.0.1",
    on_ready: Callable[[str], object] = lambda address: None,
) -> None:
    """Serves until interrupted. With `url`, the X-Forwarded-For header from `proxy` is trusted."""
    app = create_app(releases, url=url)
    site = app.extensions["stepmark"]
    for served in site.releases():  # now and on every core, so that no page has to
        issue_marks(served.record, list(served.students.values()), jobs=None)
    sys.setswitchinterval(TURN_SECONDS)
    proxied: dict[str, Any] = (
        {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"} if url else {}
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    stopped = threading.Event()
    collector = threading.Thread(target=keep_collecting, args=(site, stopped), daemon=True)
    courier = app.extensions["stepmark.courier"]
    try:
        with listen(host, port) as listener:
            server: Any = create_server(
                app,
                sockets=[listener],
                threads=STUDENT_THREADS,
                connection_limit=_connection_limit(),
                asyncore_use_poll=True,
                channel_timeout=IDLE_SECONDS,
                cleanup_interval=IDLE_SECONDS // 3,
                max_request_body_size=2 * MOST_REQUEST_BYTES,  # so that our own 413 page comes first
                max_request_header_size=32_000,
                ident="Stepmark",
                url_scheme="https" if site.is_https else "http",
                **proxied,
            )
            server.task_dispatcher = Queues(server.task_dispatcher)
            if threading.current_thread() is threading.main_thread():
                signal.signal(signal.SIGTERM, signal.default_int_handler)
            site.marking.start()
            app.extensions["stepmark.class_pages"].prepare()
            collector.start()
            threading.Thread(target=courier.run, daemon=True).start()  # it may be cut off at any point
            on_ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
            with collecting_seldom():  # a request may read a whole class
                server.run()
    finally:
        stopped.set()
        courier.stop()
        if collector.is_alive():
            collector.join()
        site.close()
