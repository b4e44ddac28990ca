"""The words for an assignment's `show`, in its form and in the history."""

from ..templates.text import _

SHOWN = {"marks": _("Marks"), "feedback": _("Feedback"), "solutions": _("Solutions")}
WHEN = {
    "deadline": _("when no more work is taken"),
    "published": _("on publishing"),
    "submission": _("on handing in"),
    "never": _("never"),
}
