"""Comments that are kept for a question. Rewording one changes it for everyone who got it."""

import secrets
from dataclasses import replace
from datetime import datetime

from ....exercises.authoring.kinds.written import tidy_prose
from ....support.errors import InputError
from ....support.phrases import large, phrase
from ...releases.record import Record
from ...releases.rubrics import Part, changing
from ...store.events import Kind, Role
from ...store.written import Comment

LONGEST_COMMENT = 2000
MOST_COMMENTS = 200  # of one question


def tidy_comment(text: str) -> str:
    if len(text := tidy_prose(text)) > LONGEST_COMMENT:
        raise InputError(phrase("a comment holds @n characters at most", n=large(LONGEST_COMMENT)))
    return text


def add_comment(record: Record, part: Part, text: str, time: datetime) -> Comment:
    """Keeps a new comment, or returns the kept one that has this text."""
    with changing(record, part):
        kept = record.comments.read(item=part[0], step=part[1])
        if same := next((each for each in kept if each.text == text), None):
            return same
        if len(kept) >= MOST_COMMENTS:
            raise InputError(phrase("a question keeps @n comments at most", n=MOST_COMMENTS))
        comment = Comment(*part, secrets.token_hex(4), text, str(record.course.actor), time)
        record.comments.save([comment])
        return comment


def may_change(record: Record, comment: Comment) -> bool:
    actor = record.course.actor
    return actor.role is not Role.ASSISTANT or comment.author == str(actor)


def change_comment(record: Record, part: Part, id: str, text: str) -> None:
    """Rewords a kept comment, or removes it if the text is empty."""
    text, which = tidy_comment(text), {"item": part[0], "step": part[1]}
    with changing(record, part):
        comment = record.comments.first(id=id, **which)
        if not (comment and may_change(record, comment)):
            raise InputError(phrase("there is no such comment of yours"))
        if not text:
            record.comments.remove(id=id, **which)
            record.log([record.event(Kind.COMMENT_REMOVED, was=comment.text, **which)])
        elif text != comment.text:
            record.comments.save([replace(comment, text=text)])
            record.log([record.event(Kind.COMMENT_CHANGED, was=comment.text, line=text, **which)])
