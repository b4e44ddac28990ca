"""Work for other processes. One that is not forked cannot import it from a test file."""

from contextlib import suppress

from stepmark.course.people.roster import Student
from stepmark.course.releases.record import open_record
from stepmark.course.store.entries import now
from stepmark.course.submissions.browser_work import Barred, hand_in


def submit_often(opened, process):
    receipts = []
    with open_record(opened) as record, suppress(Barred):
        for number in range(8):
            answers = {"vectors/inner": {"text": f"{process}.{number}", "cells": [], "at": 0}}
            receipts.append(hand_in(record, Student("00417"), answers, now()).receipt)
    return receipts


def source_and_page(found):
    return found.source.file.name, found.source.page, found.layout.student
