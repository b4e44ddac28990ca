"""Commands for those who write exercises."""

from typing import TYPE_CHECKING, Any

import click

from .shared import PATH, complete_exercise, cores, difficulty_option, jobs_option, progress_bar

if TYPE_CHECKING:
    from ..generator.synthetic.verification import Report


def _complete_target(context: click.Context, parameter: click.Parameter, typed: str) -> list[Any]:
    return complete_exercise(context, parameter, typed) or PATH.shell_complete(context, parameter, typed)


@click.command()
@click.argument("targets", nargs=-1, metavar="[ID | PATH]...", shell_complete=_complete_target)
@click.option("--seeds", type=click.IntRange(1, 10**6), default=200, show_default=True)
@click.option("--first-seed", type=click.IntRange(0), default=0, help="With --seeds 1, replays one seed.")
@difficulty_option
@jobs_option
def verify(targets: tuple[str, ...], jobs: int | None, **options: Any) -> None:
    """Play synthetic students against exercises, and check how they are marked."""
    from ..generator.synthetic import verify_runs
    from ..support.errors import ExerciseFault

    has_failed = False
    try:
        with progress_bar("Seeds") as progress:
            for report in verify_runs.verify(targets, jobs=cores(jobs), progress=progress, **options):
                _print_report(report)
                has_failed |= bool(report.misses)
    except ExerciseFault as fault:
        raise click.ClickException(str(fault)) from None
    if has_failed:
        raise click.ClickException("a limit was missed. Replay a seed with --first-seed N --seeds 1.")


def _print_report(report: "Report") -> None:
    from ..generator.synthetic.advice import advice
    from ..generator.synthetic.verification import FULL_RUN, KEYS

    missed, excused = report.missed, report.excused
    verdict = click.style(
        "FAILED" if missed else "passed", fg="red" if missed else "yellow" if excused else "green"
    )
    caveat = (
        f", but only by allowing for sampling error; run --seeds {FULL_RUN}" if excused and not missed else ""
    )
    click.echo(f"{report.exercise.id}: {verdict} over {report.seeds:,} seeds{caveat}")
    for name, rate in report.measured.items():
        click.echo(f"  {name:<34}{rate.mean:8.2%} of {rate.count:<7,} limit {report.limit(name):.1%}")
    click.echo(f"  {KEYS:<34}{len(report.keys):8,} of {report.seeds:<7,} least {report.keys_needed:,}")
    for outcome, limits in (("missed", missed), ("in doubt", excused)):
        for name, seen in limits.items():
            click.echo(f"  {outcome}: {name}: {seen}\n    {advice(report, name)}")


COMMANDS = [verify]
