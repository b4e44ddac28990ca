"""Every exercise at every difficulty, in every language, at a phone's width: what is hidden or misleading.

Usage: python benchmarks/narrow_pages.py [--seed N] [--language CODE] [--screenshots FOLDER] [EXERCISE...]
"""

import argparse
import sys
from pathlib import Path
from typing import get_args

from stepmark import api
from stepmark.exercises.authoring.draws import Difficulty
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents import pages
from stepmark.grader.marking import Rules
from stepmark.templates.language import LANGUAGES, language_for

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from browsing import PHONE, chromium
from narrow import answers_of, faults_of


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--language", action="append", choices=list(LANGUAGES))
    parser.add_argument("--screenshots", type=Path)
    options, looked_at, faulty = parser.parse_args(), 0, 0
    with chromium() as browser:
        phone = browser.new_page(viewport=PHONE)
        for id in options.exercises or exercise_ids():
            keys = {each: api.solve(id, seed=options.seed, difficulty=each) for each in get_args(Difficulty)}
            for language in map(language_for, options.language or LANGUAGES):
                heading = pages.Heading(id, language, "00417")
                items = [pages.SheetItem(each, key, Rules(language=language)) for each, key in keys.items()]
                documents = {
                    "sheet": (pages.sheet_page(heading, items), answers_of(items, language)),
                    "solution": (pages.solution_page(heading, items), None),
                }
                for kind, (html, answers) in documents.items():
                    name, faults = f"{id}-{language.code}-{kind}", faults_of(phone, html, answers)
                    looked_at, faulty = looked_at + 1, faulty + bool(faults)
                    for fault in faults:
                        print(f"{name}: {fault}", flush=True)
                    if options.screenshots:
                        phone.screenshot(path=options.screenshots / f"{name}.png", full_page=True)
    print(f"{faulty} of {looked_at} pages have a fault")
    return int(bool(faulty))


if __name__ == "__main__":
    sys.exit(main())
