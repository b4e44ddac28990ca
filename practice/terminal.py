"""Practice as a dialogue in a terminal."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from ..exercises.authoring.draws import Difficulty, Settings
from ..exercises.authoring.exercise import Exercise
from ..exercises.library import Library
from ..generator.documents.pages import Question
from ..generator.documents.working import Line, remarks, worked
from ..generator.variants import draw_variant
from ..grader.marking import StepMark
from ..support.errors import InputError, unknown
from ..support.files import save
from ..support.text_files import read_text
from ..templates.environment import render
from ..templates.language import Language, language_for
from ..templates.notations.notation import NO_SCOPE, Scope
from ..templates.notations.plain import plain_text
from ..templates.text import Code, Text, _
from .attempts import Attempt
from .progress import Progress, Topic

HINT, SHOW, SKIP, QUIT = "?", "!", ">", ":q"
BAR_WIDTH = 12

Ask = Callable[[str], str]  # raises EOFError when there is no more to read
Tell = Callable[[str, str], None]  # takes text, and a verdict, "heading" or nothing to style it by


def practice(
    choice: str | None = None,
    *,
    progress_file: Path | str | None = None,
    difficulty: Difficulty = "normal",
    language: str = "en",
    ask: Ask = input,
    tell: Tell = lambda text, _style: print(text),
) -> Progress:
    """Practises an exercise or a topic until the student leaves. Without a file, progress is not kept."""
    file = None if progress_file is None else Path(progress_file)
    dialogue = _Dialogue(
        Library(Path()).everything(), _read_progress(file), file, language_for(language), ask, tell
    )
    if choice is not None and choice not in dialogue.choices:
        raise InputError(unknown("exercise or topic", choice, dialogue.choices))
    try:
        dialogue.run(choice, Settings(difficulty))
    except (EOFError, KeyboardInterrupt):
        tell("", "")
    return dialogue.progress


def _read_progress(file: Path | None) -> Progress:
    try:
        return Progress.model_validate_json(read_text(file)) if file and file.exists() else Progress()
    except ValidationError:
        raise InputError("is not a file of practice progress; name another, or delete it", file) from None


@dataclass
class _Dialogue:
    exercises: dict[str, Exercise]
    progress: Progress
    file: Path | None
    language: Language
    read_line: Ask
    tell: Tell

    @property
    def topics(self) -> dict[str, Topic]:
        return self.progress.topics(self.exercises.values())

    @property
    def choices(self) -> list[str]:
        return [*self.topics, *self.exercises]

    def text(self, text: Text | str, scope: Scope = NO_SCOPE) -> str:
        return plain_text(self.language).text(text, scope).strip()

    def say(self, text: Text | str, scope: Scope = NO_SCOPE, style: str = "") -> None:
        self.tell(self.text(text, scope), style)

    def say_lines(self, lines: list[Line]) -> None:
        for line in lines:
            self.tell("    " + " ".join(map(str.strip, line)), "")

    def ask(self, prompt: str) -> str:
        if (typed := self.read_line(f"{prompt} ").strip()) == QUIT:
            raise EOFError
        return typed

    def run(self, choice: str | None, settings: Settings) -> None:
        choice = choice or self.choose()
        while True:
            exercise = self.exercises.get(choice) or self.topics[choice].weakest
            key = draw_variant(exercise, secrets.randbits(128), settings)
            self.work(Attempt(key, plain_text(self.language)))
            self.say_topic(self.topics[exercise.topic])
            typed = self.ask(self.text(_("Press Enter for another, `?` to choose, or `:q` to leave:")))
            if typed:
                choice = typed if typed in self.choices else self.choose()

    def choose(self) -> str:
        for topic in self.topics.values():
            self.say_topic(topic)
        listed = None
        while True:
            if listed:
                typed = self.ask(
                    self.text(_("Type an exercise's name, or press Enter for the next one due:"))
                )
            else:
                typed = self.ask(self.text(_("Type the name of a topic or an exercise:")))
            if typed in self.exercises or (listed and not typed):
                return typed or str(listed)
            if typed in self.topics:
                listed = typed
                for exercise, tally in self.topics[typed].exercises:
                    summary = f" ({self.text(tally.summary)})" if tally.finished else ""
                    self.tell(f"  {exercise.id:<24}{self.text(exercise.title)}{summary}", "")
            elif typed:
                self.say(_("There is no topic or exercise @name.", name=Code(repr(typed[:40]))))

    def say_topic(self, topic: Topic) -> None:
        bar = ("█" * round(BAR_WIDTH * topic.solved / len(topic.exercises))).ljust(BAR_WIDTH, "░")
        self.tell(f"{topic.id:<11}{bar} {self.text(topic.title)}. {self.text(topic.summary)}", "")

    def work(self, attempt: Attempt) -> None:
        key = attempt.key
        self.tell(f"\n{self.text(key.exercise.title)} ({key.exercise.id})", "heading")
        self.tell(render("statement.txt.jinja", self.language, key=key), "")
        self.say(_("At any step: `?` gives a hint, `!` shows the step, `>` leaves it for later, `:q` quits."))
        while not attempt.is_finished:
            for number, question in enumerate(attempt.item.questions, start=1):
                if not attempt.is_settled(question.step.name):
                    self.pose(attempt, number, question)
                    self.take_step(attempt, question.step.name)
        self.tell("", "")
        self.say_lines(remarks(key.work.remarks, plain_text(self.language), key.scope))
        self.say(attempt.conclusion, style="heading")
        if self.file:  # another terminal may have added to it
            self.progress = _read_progress(self.file)
        attempt.count(self.progress)
        if self.file:
            save(self.file, [self.progress.model_dump_json().encode()])

    def pose(self, attempt: Attempt, number: int, question: Question) -> None:
        step, scope = question.step, attempt.key.scope
        self.tell(f"\n{number}/{len(attempt.names)}  {self.text(step.label, scope)}", "heading")
        listed = [*enumerate(step.kind.prompts, start=1)]
        listed += [(letter, option.text) for letter, option in question.options]
        self.say_lines([[f"{label}.", self.text(text, scope)] for label, text in listed])
        wanted = filter(None, [question.expectation, question.precision_text(self.language)])
        self.tell(" · ".join(map(self.text, wanted)), "")

    def take_step(self, attempt: Attempt, name: str) -> None:
        key, position = attempt.key, attempt.names.index(name)
        while not attempt.is_settled(name):
            typed = self.ask(f"{name} =")
            if typed == SKIP:
                return
            if typed == SHOW:
                attempt.show(name)
            elif typed == HINT and attempt.has_hint(name):
                attempt.hint(name)
                self.say_lines(attempt.hints_given(name)[-1])
            elif typed == HINT:
                self.say(_("There are no more hints for this step."))
            elif typed:
                attempt.check(name, {name: typed})
                self.judge(attempt, attempt.marks[name])
        self.say_lines(
            worked(key.steps[position], key.decimals[position], plain_text(self.language), key.scope)
        )

    def judge(self, attempt: Attempt, step: StepMark) -> None:
        read_as = f" · {self.text(_('read as'))} {step.reading}" if step.reading else ""
        self.tell(self.text(step.verdict_name) + read_as, step.verdict)
        if step.verdict != "correct":
            self.tell(" ".join(self.text(note, attempt.key.scope) for note in step.notes), "")
