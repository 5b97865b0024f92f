"""How the tests run a job page of the manual.

The page's own fits are made cheaper, but stay good enough for the assertions in its last cell. Afterwards its shell
commands run on the files that it wrote. They only have to work, so their fits are as short as can be.
"""

import contextlib
import io
import re
import shlex
from pathlib import Path

from nop.cli import main
from nop.use.fit import fit

SHELL_SECTION = r"In the folder `(.*?)`, which this page has filled:\n\n```sh\n(.*?)```"
MOST_TASKS = 60  # of a cheap fit that trains neither of KNOP's optional networks
MOST_OF_SETTING = {"local_steps": 10, "window": 1, "epochs": 8, "network_steps": 100}
MOST_FRAMES = 400  # of all the trajectories together

# Calibration and the learned step's trial each repeat their work many times. Here they do so less often.
FEWER_ROUNDS = {
    "nop.knop.holdouts.MOST_ROUNDS": 2,
    "nop.knop.holdouts.MOST_READ": 1000,
    "nop.knop.nonlinear.step_trial.MOST_REPEATS": 1,
    "nop.knop.nonlinear.step_trial.WIDTHS": (0.08,),
}


def no_rows(fitted, tasks):
    """Stands in for a report's scores of fixed networks and of forecasts. They are slow, and no page asserts them."""
    return [[] for _ in fitted.variables]


def cheap_fit(fields, **options):
    """A real fit, on the latest tasks, with few steps and with no trial of a network that the page did not ask for."""
    if hasattr(fields, "lags"):
        return fit(fields[:MOST_FRAMES], **options | {"epochs": 1, "width": 16, "batch_size": 2})
    if options.get("model", "knop") != "knop":
        return fit(fields[-MOST_TASKS:], **options)
    if "network_steps" not in options:
        fields = fields[-MOST_TASKS:]
    return fit(fields, **{"correct": False, "dynamics": "linear"} | options | MOST_OF_SETTING)


def short_fit(fields, **options):
    """A fit that runs through every stage, and learns next to nothing."""
    if hasattr(fields, "lags"):
        return fit(fields[:20], **options | {"epochs": 1, "width": 8, "layers": 1, "batch_size": 1, "unroll": 1})
    short = {"local_steps": 2, "epochs": 1, "n_sensors": (4, 8), "network_steps": 4, "window": 0}
    return fit(fields[:30], **options | (short if options.get("model", "knop") == "knop" else {}))


def run(line):
    """Run a command as the page prints it. It must succeed, write the files that it names, and print any table."""
    command, _, printed_to = line.removeprefix("nop ").partition(" > ")
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(shlex.split(command))
    assert status == 0, (line, errors.getvalue())
    for file in re.findall(r"--(?:out|plot) (\S+)", command):
        assert Path(file).stat().st_size, line
    if printed_to:
        assert "," in output.getvalue(), line


@contextlib.contextmanager
def job_page(text, patch, scratch):
    """The page with this `text` runs inside the block, in the folder `scratch`."""
    [(folder, commands)] = re.findall(SHELL_SECTION, text, re.S)
    patch.chdir(scratch)
    for name, value in FEWER_ROUNDS.items():
        patch.setattr(name, value)
    patch.setattr("nop.use.report.fixed_networks", no_rows)
    patch.setattr("nop.use.report.forecasts", no_rows)
    patch.setattr("nop.fit", cheap_fit)
    patch.setattr("nop.use.validation.fit", cheap_fit)
    patch.setattr("nop.use.commands.fit", short_fit)
    yield
    patch.chdir(folder)
    for line in commands.splitlines():
        run(line)
