"""Builders that many tests share."""

import json

from fsdash import Runner
from fsdash.cli import main
from fsdash.cohort.samples import SAMPLES
from fsdash.paths import APP_ROOT
from fsdash.studies import pool

DEMO_FILE = APP_ROOT / "sample_data" / SAMPLES["suspected-pe"].file


def command_json(capsys, *arguments):
    code = main([*map(str, arguments), "--json"])
    printed = capsys.readouterr()
    assert code == 0, printed.err
    return json.loads(printed.out)


def command_error(capsys, *arguments):
    assert main([*map(str, arguments)]) == 2
    printed = capsys.readouterr()
    assert not printed.out
    return printed.err


def two_processes():
    """With the second one ready. Otherwise a short study is over before that has started."""
    pool.load(pool.pools(1)[0], "fsdash.studies.importance.run").result()
    return Runner(2)
