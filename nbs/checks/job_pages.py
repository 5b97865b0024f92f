"""A job page asserts nothing, so its test takes short fits. Its shell commands then run on the files that it wrote."""

import contextlib
import io
import re
import shlex
from pathlib import Path

from nop.cli import main
from nop.use.fit import fit


def short_fit(fields, **options):
    if hasattr(fields, "lags"):
        return fit(fields[:20], **options | {"epochs": 1, "width": 8, "layers": 1, "batch_size": 1, "unroll": 1})
    short = {"local_steps": 2, "epochs": 1, "n_sensors": (4, 8), "network_steps": 4, "window": 0}
    return fit(fields[:60], **options | (short if options.get("model", "knop") == "knop" else {}))


def run(command):
    """As printed. It must write the files that it names."""
    command, _, printed_to = command.removeprefix("nop ").partition(" > ")
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()) as errors:
        assert main(shlex.split(command)) == 0, (command, errors.getvalue())
    assert all(Path(file).stat().st_size for file in re.findall(r"--(?:out|plot) (\S+)", command)), command
    assert not printed_to or "," in output.getvalue(), command


@contextlib.contextmanager
def job_page(text, patch, scratch):
    [(folder, commands)] = re.findall(
        r"In the folder `(.*?)`, which this page has filled:\n\n```sh\n(.*?)```", text, re.S
    )
    patch.chdir(scratch)
    patch.setattr("nop.knop.holdouts.MOST_ROUNDS", 2)
    for name in ("nop.fit", "nop.use.commands.fit", "nop.use.validation.fit"):
        patch.setattr(name, short_fit)
    yield
    patch.chdir(folder)
    for command in commands.splitlines():
        run(command)
