"""Commands for work in the browser."""

from pathlib import Path
from typing import Any

import click

from .shared import PATH, release_argument, say


@click.command()
@click.argument("releases", nargs=-1, type=PATH, metavar="[RELEASE|COURSE.toml]...")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The address that browsers use, where an HTTPS proxy stands in front.")
@click.option("--proxy", default="127.0.0.1", show_default=True, help="The address of that proxy.")
def serve(releases: tuple[Path, ...], **options: Any) -> None:
    """Take homework and timed quizzes in the browser. With no release, serve practice alone."""
    import logging

    from ..web import server

    def announce(address: str) -> None:
        url = options["url"]
        click.echo(f"Serving {', '.join(map(str, releases)) or 'practice'} at {address}")
        if releases:
            command = f"stepmark links {releases[0]} --url {url or address}"
            click.echo(f"For your own link: {command} --instructor")
            click.echo(f"For personal links: {command} --out links.csv")
        if options["host"] not in ("127.0.0.1", "::1", "localhost") and not (url or "").startswith("https:"):
            click.echo("Without HTTPS, anyone on the network can read links and answers.", err=True)

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    server.serve(releases, on_ready=announce, **options)


@click.command()
@release_argument
@click.option("--undo", is_flag=True, help="Hide the results again.")
@click.option("--close", is_flag=True, help="Also end late work for students whose extension has passed.")
def publish(release: Path, undo: bool, close: bool) -> None:
    """Show the results on the server now. No more work is taken then."""
    from ..course.publish import publish as put_out

    for note in put_out(release, undo=undo, close=close):
        say(note)


COMMANDS = [serve, publish]
