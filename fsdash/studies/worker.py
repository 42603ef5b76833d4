"""A job's process. It loads the libraries, then waits on standard input for a study to run."""

import json
import os
import sys
import threading
from importlib import import_module
from pathlib import Path

import psutil

from fsdash.cohort.cohort import make_cohort
from fsdash.errors import DISK_FULL, InputError, explain, log_text
from fsdash.studies import ANALYSES
from fsdash.studies.pool import collect_less_often
from fsdash.studies.process import DISK_FULL_EXIT
from fsdash.studies.runner import Runner
from fsdash.studies.study import Study
from fsdash.studies.workspace import Workspace


def run_study(workspace: Workspace, study: Study, jobs: int) -> None:
    request = study.request
    try:
        cohort = make_cohort(workspace.table(request.source), request.cohort.choices)
        run = ANALYSES[request.analysis].load()
        study.save_result(run(cohort, study.settings, Runner(jobs, study.progress, study.parts)))
    except Exception as error:
        if (reason := explain(error)) == DISK_FULL:
            os._exit(DISK_FULL_EXIT)
        if not isinstance(error, InputError):
            print(log_text(error), file=sys.stderr)
        study.mark_stopped(reason)


def _leave_with_the_server() -> None:
    """The pipe closes however the server ends, even when it is killed."""
    os.read(sys.stdin.fileno(), 1)
    _leave()


def _leave() -> None:
    for child in psutil.Process().children(recursive=True):
        child.terminate()
    os._exit(0)


def main() -> None:
    jobs, preloaded = int(sys.argv[1]), ANALYSES["select"].module
    collect_less_often()
    Runner(jobs).warm(preloaded)
    import_module(preloaded)
    if line := sys.stdin.readline():
        job = json.loads(line)
        threading.Thread(target=_leave_with_the_server, daemon=True).start()
        run_study(Workspace(Path(job["workspace"])), Study(Path(job["study"])), jobs)
    _leave()


if __name__ == "__main__":
    main()
