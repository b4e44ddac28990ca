"""Every change that would explain a wrong step, weighed against the rest of the student's work."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from . import explanations as ids
from .comparison import is_within
from .digits import digit_count, last_place
from .explanations import Effect, Explanation
from .givens import ANY_OTHER, Miscopy, lookalikes
from .key import Key
from .miscopies import MiscopySearch, Suspect
from .mistake_runs import first_change
from .precision import LEAST_DECIMALS
from .replay import CAREFUL, Habits, Replay, Replays, renumbered
from .slips import another_order, chance_of_no_pattern, slips_in
from .typed_step import TypedStep

# How often a student does each in one exercise. These are judgements, and only their rough sizes matter.
SLIPS = 0.45
NAMED_MISTAKE = 0.25
MISCOPIES = 0.25
ROUNDING = 0.05
COUNTS_FROM_ZERO = 0.05
INVENTS = 0.001
# The share of those who do it in one step, and not wherever they can.
ONLY_ONCE = 0.1
MISCOPIED_ONCE = 0.2  # a given is looked up anew for each step
ANY_SLIP = 3  # times as likely as a slip with no pattern
# A miscopy with less of the weight than this gets no replay, unless it may explain a later step.
NEGLIGIBLE = 0.02
MOST_CONFIRMED = 16
WIDEST_TOLERANCE = 100  # times the key's, that a mistake's own values may call for
MOST_EVIDENCE = 1e60


class Causes:
    def __init__(self, key: Key, replays: Replays, texts: Mapping[int, str]) -> None:
        self.key, self.replays, self.texts = key, replays, texts
        self.hindsight: list[Suspect] = []  # tried before any other miscopy
        self.search = MiscopySearch(key)
        self.slips_here = SLIPS / len(key.asked)

    def typed_step(self, replay: Replay, position: int, fits: list[bool]) -> TypedStep:
        cells, precision = replay.as_meant[position], self.key.precisions[position]
        tolerances = replay.tolerances.get(position, [])
        if precision and (lost := precision.decimals - precision.decimals_for(cells[0])) > 0:
            # Significant digits end at a coarser place once an error has made the value larger.
            tolerances = [max(each / 10**lost, precision.tolerance) for each in tolerances]
            precision = precision._replace(decimals=precision.decimals - lost)
        return TypedStep(
            cells,
            replay.work.steps[position],
            self.key.steps[position].kind,
            precision,
            tolerances,
            replay.drifts.get(position, []),
            [at for at, fit in enumerate(fits) if not fit],
            [at for at, cell in enumerate(self.replays.typed[position]) if cell is not None],
        )

    def unexplained(self, typed: TypedStep) -> float:
        """The weight of an error with no pattern, or of values that were just made up."""
        if not typed.is_convenient:
            return self.no_pattern(typed)
        digits = (
            max(map(digit_count, typed.cells)) if typed.is_numeric and not typed.is_idle_throughout else 1
        )
        choices = min(len(set(map(repr, typed.cells))), 3) + max(digits, 1) - 2
        return self.no_pattern(typed) + INVENTS * 0.2**choices

    def no_pattern(self, typed: TypedStep) -> float:
        return self.slips_here * chance_of_no_pattern(typed)

    def explanations(
        self, base: Replay, position: int, typed: TypedStep, rounds_coarsely: bool
    ) -> list[Explanation]:
        """`base` is the replay that the step fails to follow from."""
        found = list(self._named_mistakes(base, position, typed))
        found += self._numbering(base, position, typed)
        found += self._rounding(base, position, typed, rounds_coarsely)
        if any(self._accounts_for_all(each, position) for each in found):
            return found
        if self._is_coarse_throughout(base, position, typed):
            return found
        found += [replace(each, weight=each.weight * self.slips_here) for each in slips_in(typed)]
        if not typed.kind.options and self.key.can_be_miscopied:
            found += self._miscopies(base, position, typed, found)
        return found

    def _accounts_for_all(self, explanation: Explanation, position: int) -> bool:
        """Whether the whole work follows from a named mistake, which no slip or miscopy can then outweigh."""
        habits, is_named = explanation.habits, explanation.mistake in self.key.work.mistakes
        if not (habits and is_named and explanation.weight >= NAMED_MISTAKE / 2):
            return False
        return not self._has_other_error(self.replays.under(habits), position)

    def _is_coarse_throughout(self, base: Replay, position: int, typed: TypedStep) -> bool:
        """Whether several steps are wrong only by rounding. Some miscopy would fit so few digits."""
        if not (any(typed.cells) and typed.is_coarse() and self._writes_few_decimals):
            return False
        others = self._others_are_coarse(base, position)
        return bool(others) and all(others)

    def _others_are_coarse(self, base: Replay, position: int) -> list[bool]:
        """For each other step that does not follow, whether it is only rounded too far."""
        return [
            self.typed_step(base, other, base.fits[other]).is_coarse()
            for other in base.fits
            if other != position and base.reaches(other) and not base.explains(other)
        ]

    def _weighed(
        self,
        mistake: str,
        chance: float,
        base: Replay,
        replay: Replay,
        position: int,
        once: float,
    ) -> Explanation:
        """A change that explains this step. It is made throughout, from here on, or only here."""
        before, after = self._evidence(base, replay, position)
        weight = chance * (before * after + once * (0.1 * after + 1))
        return Explanation(
            mistake, weight, step=replay.work.steps[position], habits=replay.habits, is_borne_out=after > 1
        )

    def _evidence(self, base: Replay, replay: Replay, position: int) -> tuple[float, float]:
        """How much better than the base a replay accounts for the earlier steps, and for the later ones."""
        ratios = [1.0, 1.0]
        for other in self.replays.typed:
            if other != position and replay.fits.get(other) != base.fits.get(other):
                ratio = ratios[other > position] * self._chance(replay, other) / self._chance(base, other)
                ratios[other > position] = min(ratio, MOST_EVIDENCE)
        return ratios[0], ratios[1]

    def _chance(self, replay: Replay, position: int) -> float:
        if not replay.reaches(position):
            return 1e-9
        if replay.explains(position):
            return 1
        typed = self.typed_step(replay, position, replay.fits[position])
        return self.no_pattern(typed) * (1 if typed.kind.is_decision else ANY_SLIP)

    def _is_error(self, replay: Replay, position: int) -> bool:
        return not replay.explains(position) and not self.replays.matches_key(position)

    def _has_other_error(self, replay: Replay, position: int) -> bool:
        return any(other != position and self._is_error(replay, other) for other in replay.fits)

    def _named_mistakes(self, base: Replay, position: int, typed: TypedStep) -> Iterator[Explanation]:
        known = base.habits
        is_as_key = known == CAREFUL and min(base.adopted, default=position) >= position
        for mistake in self.key.work.mistakes.values():
            if mistake.first_step > position or mistake.id in known.mistakes:
                continue
            if is_as_key and not self._may_show(mistake.id, position, typed):
                continue
            own = frozenset([mistake.id])
            for habits in dict.fromkeys([replace(known, mistakes=known.mistakes | own), Habits(own)]):
                replay = self.replays.explaining(habits, position)
                if replay and _changes(replay, position, typed):
                    closeness = typed.closeness(replay.work.steps[position].cells) ** 0.5
                    yield self._weighed(
                        mistake.id, NAMED_MISTAKE * closeness, base, replay, position, ONLY_ONCE / 3
                    )
                    break

    def _may_show(self, mistake: str, position: int, typed: TypedStep) -> bool:
        """Saves a replay where the work so far is the key's, so that the mistake's run is known."""
        changed = first_change(self.key, mistake)
        if not changed or changed[0] != position:
            return bool(changed) and changed[0] < position
        return typed.can_compare(changed[1]) and typed.agrees_with(changed[1], WIDEST_TOLERANCE)

    def _numbering(self, base: Replay, position: int, typed: TypedStep) -> Iterator[Explanation]:
        """The explanations that the student counted from 0, or listed the values in another order."""
        shifted = renumbered(typed.kind, typed.cells, 1)
        is_shifted = shifted != typed.cells and all(typed.would_fit(at, shifted[at]) for at in typed.written)
        from_zero = replace(base.habits, counts_from_zero=True)
        if is_shifted and (replay := self.replays.explaining(from_zero, position)):
            found = self._weighed(
                ids.COUNTED_FROM_ZERO, COUNTS_FROM_ZERO, base, replay, position, ONLY_ONCE / 10
            )
            yield replace(found, step=None)
        if misplaced := another_order(typed):
            slip, order = misplaced
            weight, habits = slip.weight * self.slips_here, replace(base.habits, order=order)
            after = 1.0
            if replay := self.replays.explaining(habits, position):
                after = max(self._evidence(base, replay, position)[1], 1)
            yield replace(slip, weight=weight * after, habits=habits, is_borne_out=after > 1)

    @cached_property
    def _writes_few_decimals(self) -> bool:
        """Too few decimals in every value tell coarse rounding from a mistake that lands nearby."""
        return all(
            cell is None or -last_place(cell) < max(precision.decimals - 1, LEAST_DECIMALS)
            for position, cells in self.replays.typed.items()
            if (precision := self.key.precisions[position])
            for cell in cells
        )

    def _rounding(
        self, base: Replay, position: int, typed: TypedStep, rounds_coarsely: bool
    ) -> Iterator[Explanation]:
        is_coarse = any(typed.cells) and typed.is_coarse()
        if is_coarse:
            yield Explanation(ids.ROUNDED_TOO_FAR, self._chance_of_coarseness(base, position, typed))
        if not (is_coarse and self._writes_few_decimals) and (
            replay := self._early_rounding(base, position, typed)
        ):
            chance = 1 if rounds_coarsely else ROUNDING / (10 if typed.kind.is_decision else 1)
            yield self._weighed(ids.ROUNDED_TOO_EARLY, chance, base, replay, position, ONLY_ONCE / 10)

    def _chance_of_coarseness(self, base: Replay, position: int, typed: TypedStep) -> float:
        """A last digit that slipped to 0 looks the same, but stands among values with all their decimals."""
        is_repeated = len(typed.wrong) > 1 or any(self._others_are_coarse(base, position))
        if not typed.precision:
            return ROUNDING if is_repeated else self.slips_here * 0.02 * typed.chance_of_cells()
        is_padded = re.search(rf"[.,]\d{{{max(typed.precision.decimals, 1)}}}", self.texts[position])
        if self._writes_few_decimals and (is_repeated or not is_padded):
            return 2 * ROUNDING
        return self.slips_here * typed.chance_of_cells() * (0.1 if is_repeated or not is_padded else 0.003)

    def _early_rounding(self, base: Replay, position: int, typed: TypedStep) -> Replay | None:
        if typed.kind.is_decision:
            if not any(self.key.precisions[:position]):
                return None
            return self.replays.explaining(replace(base.habits, rounds_to=2), position)
        if not typed.precision:
            return None
        cells, decimals = typed.expected.cells, typed.precision.decimals
        errors = [abs(typed.cells[at] - float(cells[at])) for at in typed.wrong]
        gains = [sum(map(abs, cells[at].slopes().values())) for at in typed.wrong]
        for places in (2, 1, 3):
            # Rounding the inputs can only move a cell so far; beyond that, the run is not worth making.
            if all(error <= 2 * 10**-places * gain for error, gain in zip(errors, gains)):
                replay = self.replays.explaining(replace(base.habits, rounds_to=places), position)
                rounded = replay.work.steps[position].cells if replay else []
                if replay and all(
                    is_within(typed.cells[at], float(rounded[at]), decimals, 0.6) for at in typed.written
                ):
                    return replay
        return None

    def _miscopies(
        self, base: Replay, position: int, typed: TypedStep, rivals: list[Explanation]
    ) -> list[Explanation]:
        is_at_stake = self._has_other_error(base, position)
        # Unexplained, several wrong cells are no slip, and that can cost later steps.
        is_many = len(typed.wrong) > 1 and not rivals
        is_thorough = is_at_stake or is_many
        if hinted := self._confirmed(self.hindsight, base, position, typed, rivals):
            return hinted
        if self._is_all_made_up(typed):
            suspects = self.search.plain_suspects(base, position, typed)
        else:
            suspects = self.search.suspects(base, position, typed, is_thorough)
            is_first_seen = not base.habits.miscopies and min(base.adopted, default=position) >= position
            if is_at_stake and is_many and is_first_seen and not suspects and self._skips_before(position):
                suspects = self.search.hidden_suspects(base, position, typed)
        weights = [share * self._each_given for _miscopy, share in suspects]
        least = NEGLIGIBLE * (self.unexplained(typed) + sum(each.weight for each in rivals) + sum(weights))
        count = min(MOST_CONFIRMED, sum(is_at_stake or weight >= least for weight in weights))
        passed_over = Explanation(None, MISCOPIED_ONCE * sum(weights[count:]), is_slip=False)
        return [*self._confirmed(suspects[:count], base, position, typed, rivals), passed_over]

    def _skips_before(self, position: int) -> bool:
        return any(earlier not in self.replays.typed for earlier in range(position))

    @property
    def _each_given(self) -> float:
        return MISCOPIES / max(len(self.search.givens), 1)

    def _is_all_made_up(self, typed: TypedStep) -> bool:
        """Some miscopy gives nearly any blind answer, so few are looked for unless some step is right."""
        is_blind = (
            typed.is_idle_throughout or typed.is_uniform or (typed.kind.is_decision and typed.is_convenient)
        )
        return is_blind and not any(map(self.replays.matches_key, self.replays.typed))

    def _confirmed(
        self,
        suspects: list[Suspect],
        base: Replay,
        position: int,
        typed: TypedStep,
        rivals: list[Explanation],
    ) -> list[Explanation]:
        found = []
        for miscopy, share in suspects:
            habits = replace(base.habits, miscopies=(*base.habits.miscopies, miscopy))
            replay = self.replays.explaining(habits, position)
            if replay and _changes(replay, position, typed):
                chance = share * self._each_given * typed.closeness(replay.work.steps[position].cells)
                explanation = self._weighed(ids.MISCOPIED, chance, base, replay, position, MISCOPIED_ONCE)
                explanation.miscopy, explanation.effect = miscopy, _effect(miscopy, rivals)
                explanation.is_slip = share > ANY_OTHER or explanation.is_borne_out or len(typed.wrong) > 1
                found.append(explanation)
        return found

    def twins(self, base: Replay, position: int, typed: TypedStep, cause: Explanation) -> list[Miscopy]:
        """The miscopies of other givens that give every step that this miscopy gives.

        A width b − a is the same whether a was copied too large or b too small. One of the two may
        have most of the weight, but nothing in the student's work tells them apart.
        """
        assert cause.miscopy and cause.habits
        own = self.replays.under(cause.habits)
        shown = [at for at in self.replays.typed if own.explains(at) and self._is_error(base, at)]
        closeness, found = typed.closeness(own.work.steps[position].cells), []
        for miscopy in self.search.off_by_as_much(base, position, typed, cause.miscopy):
            habits = replace(base.habits, miscopies=(*base.habits.miscopies, miscopy))
            replay = self.replays.explaining(habits, position)
            if (
                replay
                and all(map(replay.explains, shown))
                and typed.closeness(replay.work.steps[position].cells) >= closeness
            ):
                found.append(miscopy)
        return found

    def with_hindsight(self, base: Replay, position: int, found: list[Explanation]) -> list[Suspect]:
        """The miscopies that this step bears out, and that give an earlier wrong step as well.

        A decision, or a value that has saturated, fits too many miscopies to show the right one by itself.
        """
        if base.habits.miscopies:  # those were a guess, so start again without them
            base = self.replays.under(replace(base.habits, miscopies=()))
            if not base.reaches(position) or base.explains(position):
                return []
            found = self._miscopies(base, position, self.typed_step(base, position, base.fits[position]), [])
        earlier = [other for other in self.replays.typed if other < position and self._is_error(base, other)]
        mending = [
            each
            for each in found
            if each.miscopy and each.habits and any(map(self.replays.under(each.habits).explains, earlier))
        ]
        if not mending:
            return []
        unexplained = self.unexplained(self.typed_step(base, position, base.fits[position]))
        if 2 * sum(each.weight for each in mending) < unexplained + sum(each.weight for each in found):
            return []
        return [
            (each.miscopy, lookalikes(self.key, each.miscopy.given).get(each.miscopy.used, ANY_OTHER))
            for each in mending
            if each.miscopy
        ]


def _effect(miscopy: Miscopy, rivals: list[Explanation]) -> Effect | None:
    given, used = miscopy
    if not isinstance(used, str) and -used == given.value:
        return Effect.NEGATED
    dropped = {ids.TERM_DROPPED: 0, ids.FACTOR_DROPPED: 1}
    return Effect.DROPPED if any(dropped.get(each.mistake or "") == used for each in rivals) else None


def _changes(replay: Replay, position: int, typed: TypedStep) -> bool:
    """Whether the replay moves a wrong cell. One that does not can still fit, by widening the tolerance."""
    cells = replay.work.steps[position].cells
    return not typed.precision or not all(typed.would_fit(at, float(cells[at]), 0.5) for at in typed.wrong)
