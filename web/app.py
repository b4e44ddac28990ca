"""The WSGI application."""

from collections.abc import Iterable
from pathlib import Path

from flask import Blueprint, Flask, Response, request

from ..templates.environment import PAGES
from ..templates.maths_font import served_font
from . import access, appeals, guards, homework, instructor, links, lost_links, lti, practice, refusals, setup
from .class_pages import ClassPages
from .lti.courier import Courier
from .site import Site

BLUEPRINTS: list[Blueprint] = [
    access.blueprint,
    homework.blueprint,
    appeals.blueprint,
    instructor.blueprint,
    links.blueprint,
    lost_links.blueprint,
    setup.blueprint,
    practice.blueprint,
    *lti.BLUEPRINTS,
]


class _App(Flask):
    def send_static_file(self, filename: str) -> Response:
        if filename != "maths.woff":
            return super().send_static_file(filename)
        response = Response(served_font(), mimetype="font/woff", headers={"Cache-Control": "max-age=86400"})
        response.add_etag()
        response.make_conditional(request)
        return response


def create_app(releases: Iterable[Path | str] = (), *, url: str | None = None) -> Flask:
    """`releases` may name course files. `url` is the address that browsers use, behind a proxy."""
    app = _App(__name__, static_folder=PAGES.parent / "web" / "static", template_folder=None)
    guards.install(app)
    access.install(app)
    refusals.install(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    for endpoint, view in app.view_functions.items():
        if endpoint != "static" and "audience" not in vars(view):
            raise TypeError(f"the view {endpoint} states no audience")
    sources = list(map(Path, releases))
    site = app.extensions["stepmark"] = Site(sources, url)
    app.extensions["stepmark.courier"] = Courier(site)
    class_pages = app.extensions["stepmark.class_pages"] = ClassPages(site, sources, url)
    app.before_request(class_pages.answer)
    return app
