"""The command line that reproduces an analysis."""

import shlex
from importlib import import_module

from fsdash.cohort.cohort import CohortCard
from fsdash.cohort.reading.options import ReadOptions
from fsdash.commands.reading import reading_flags

# An analysis that is run by another's command.
COMMAND_OF = {"imbalance": "clusters"}


def command_line(
    analysis: str, card: CohortCard, options: ReadOptions, settings: object, *further: str
) -> str:
    """Quoted for a POSIX shell. With "=", a value that starts with a dash is not an option."""
    file = f"./{card.name}" if card.name.startswith("-") else card.name
    flags = import_module(f"fsdash.commands.{analysis}").flags(settings)
    words = [*reading_flags(options), *_choice_flags(analysis, card), *flags, *further]
    return shlex.join(["fsdash", COMMAND_OF.get(analysis, analysis), file, *words])


def _choice_flags(analysis: str, card: CohortCard) -> list[str]:
    choices = card.choices
    # A column that is carried along is simply left out by a command that has no use for it.
    score = "existing-score" if analysis == "select" else "exclude"
    follow_up = "time" if analysis == "survival" else "exclude"
    pairs = [
        ("outcome", card.event.column),
        *(("positive", value) for value in card.event.positive),
        *(("exclude", name) for name in choices.exclude),
        *(("include", name) for name in choices.include),
        ("patient-id", choices.patient_id),
        (score, choices.existing_score),
        (follow_up, choices.follow_up),
    ]
    flags = [f"--{flag}={value}" for flag, value in dict.fromkeys(pairs) if value is not None]
    for family in choices.families:
        flags += ["--family", family.name, *family.members]
    return flags
