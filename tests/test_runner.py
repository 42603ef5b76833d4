import os
import signal
import time

import psutil
import pytest
from joblib.externals.loky import BrokenProcessPool

from fsdash import InputError
from fsdash.studies.runner import Task
from tests.browser.driver import all_gone
from tests.support import two_processes


def tasks_of(function, count=6):
    return [Task(str(number), function, (number, os.getpid())) for number in range(count)]


def test_both_processes_work_and_results_keep_their_order():
    def work(number, caller, report):
        time.sleep(0.1 * (number % 3 + 1))
        return number, os.getpid()

    numbers, processes = zip(*two_processes().run(tasks_of(work)), strict=True)
    assert numbers == tuple(range(6))
    assert len(set(processes)) == 2 and os.getpid() in processes


@pytest.mark.parametrize(("dies", "error"), [(False, InputError), (True, BrokenProcessPool)])
def test_a_failure_in_another_process_is_raised_and_the_next_study_runs(dies, error):
    def work(number, caller, report):
        if os.getpid() == caller:
            return time.sleep(0.3)
        if dies:
            os.kill(os.getpid(), signal.SIGKILL)
        raise InputError("bad")

    with pytest.raises(error):
        two_processes().run(tasks_of(work))
    assert two_processes().run(tasks_of(lambda number, *_: number)) == list(range(6))


def test_a_failure_here_ends_the_other_processes(tmp_path):
    def work(number, caller, report):
        if os.getpid() != caller:
            (tmp_path / str(os.getpid())).touch()
            time.sleep(600)
        while not any(tmp_path.iterdir()):
            time.sleep(0.05)
        others.append(psutil.Process(int(next(tmp_path.iterdir()).name)))
        raise InputError("bad")

    others = []
    with pytest.raises(InputError):
        two_processes().run(tasks_of(work))
    assert others and all_gone(others)
