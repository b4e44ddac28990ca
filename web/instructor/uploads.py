"""Uploading scans. A file comes in small pieces, so that the server takes no large request from anybody."""

import re
import shutil
import time
from functools import partial
from pathlib import Path

from flask import abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ...course.store.events import Actor
from ...paper.extra import require_scan_extra
from ...paper.scan import refuse_too_large, scan
from ...paper.stack.pages import MOST_SCAN_BYTES
from ...support.files import safe_name
from ...support.new_process import in_new_process
from .. import tasks
from ..access import audience
from .review import reviewer
from .view import blueprint

UPLOADS = Path("private/uploads")
MOST_UPLOADED_SCANS = 5000
ABANDONED_SECONDS = 24 * 3600


def _batch_folder(batch: str) -> Path:
    """A stack holds the whole class's work, so an assistant with groups uploads none."""
    if reviewer().some is not None or not re.fullmatch("[0-9a-f]{16}", batch):
        abort(404)
    require_scan_extra()
    return g.served.release.folder / UPLOADS / batch


@blueprint.post("/papers/piece")
@audience("staff")
def upload_piece() -> dict[str, bool]:
    """A piece may be sent twice. A file that is too large is refused at its first piece."""
    folder, data = _batch_folder(request.args.get("batch", "")), request.get_data()
    number, start, size = (request.args.get(name, -1, type=int) for name in ("file", "start", "size"))
    name = safe_name(request.args.get("name", "")[-100:].replace(" ", "_").lstrip(".") or "scan")
    path = folder / f"{number:04}" / name
    if not (
        0 <= number < MOST_UPLOADED_SCANS and 0 <= start <= (path.stat().st_size if path.exists() else 0)
    ):
        abort(400)
    if max(size, start + len(data)) > MOST_SCAN_BYTES:
        path.unlink(missing_ok=True)
        refuse_too_large(g.record, name)
        return {"is_refused": True}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("r+b" if start else "wb") as file:
        file.seek(start)
        file.write(data)
    return {"is_refused": False}


def _scan_batch(release: Path, folder: Path, actor: Actor) -> None:
    try:
        scan(release, sorted(folder.glob("*/*")), actor=actor)
    finally:
        for each in folder.parent.glob("*"):
            if each == folder or time.time() - each.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(each, ignore_errors=True)


@blueprint.post("/papers/scan")
@audience("staff")
def scan_upload() -> Response:
    job = partial(
        _scan_batch, g.served.release.folder, _batch_folder(request.form.get("batch", "")), g.holder
    )
    return redirect(
        url_for("instructor.papers", scanning=tasks.start(partial(in_new_process, job)).name), 303
    )
