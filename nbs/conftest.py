"""Collect each notebook as one test. It is executed in this process, so torch is imported once for all of them."""

import gc
import os
import sys
import traceback
from contextlib import ExitStack
from importlib import import_module
from itertools import dropwhile
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from execnb.shell import CaptureShell
from fastcore.nbio import read_nb

os.environ["OMP_NUM_THREADS"] = "1"  # as in the paper's jobs; the notebooks run side by side instead

# These take parameters, and papermill executes them in checks/packaging.ipynb.
collect_ignore = ["experiments", "paper/studies", "benchmarks/studies"]


# KNOP is calibrated on so many networks of sensors, and on so many forecasts. That is a third of a small fit.
SHORT_CALIBRATION = {"nop.knop.holdouts.NETWORKS": 2, "nop.knop.holdouts.ORIGINS": 2}

# KNOP's kernel is fitted on a sample of the readings. The checks' small fields need only a part of the usual one.
SMALL_SAMPLE = {
    "nop.gp.composite.PAIRS": 2**16,
    "nop.gp.composite.USED_FOLDS": 2,
    "nop.gp.fitting.ROUGH_SETS": 3,
    "nop.gp.fitting.SETS": 8,
}

# These checks assert nothing about a fit's error or coverage, so the least calibration will do.
UNSCORED = ("devices", "field_files", "model_contract", "place_files")
LEAST_CALIBRATION = {"nop.knop.holdouts.MOST_ROUNDS": 2, "nop.knop.holdouts.ORIGINS": 1}

# These checks compare a fit's numbers with stored ones, or with those of another process, so they take no shortcut.
UNSHORTENED = ("promises", "pins", "command_line", "streaming", "cluster", "faults")

# The tables that a notebook's plug-ins add to.
ADDED_TO = (
    "nop.neural.variants.table.VARIANTS",
    "nop.paper.runs.benchmarks.SOURCES",
    "nop.paper.runs.settings.PARAMETERS",
)


def only_if_present(url, known_hash, name, folder):
    """Stands in for a download, so that no test needs the network."""
    return folder / name if (folder / name).exists() else pytest.skip("the real sets' files are absent")


def shortcuts(path):
    """The constants that are lowered while this notebook runs, with their values."""
    if path.parent.name in ("manual", "use", "nbs"):
        return SHORT_CALIBRATION
    if path.parent.name != "checks" or path.stem in UNSHORTENED:
        return {}
    if path.stem in UNSCORED:
        return SHORT_CALIBRATION | SMALL_SAMPLE | LEAST_CALIBRATION
    return SHORT_CALIBRATION | SMALL_SAMPLE


class Notebook(pytest.File):
    def collect(self):
        yield Cells.from_parent(self, name="cells")


class Cells(pytest.Item):
    """A notebook's code cells, in order. One that calls `pytest.skip` skips the rest."""

    def runtest(self):
        cells = read_nb(self.path).cells
        with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
            patch.chdir(self.path.parent)
            patch.syspath_prepend(self.path.parent)  # as in Jupyter, a notebook can import the files beside it
            for name, value in shortcuts(self.path).items():
                patch.setattr(name, value)
            for table in ADDED_TO:  # what a notebook adds is forgotten after it
                stack.enter_context(mock.patch.dict(table))
            if self.path.stem == "index":
                patch.setattr("nop.fit", import_module("checks.job_pages").short_fit)
            if self.path.parent.name == "manual":
                patch.setenv("NOP_DATA", os.environ.get("NOP_DATA") or str(self.config.rootpath.parent / "shared/data"))
                patch.setattr("pooch.retrieve", only_if_present)
                if "## From the shell" in (text := "\n".join(cell.source for cell in cells)):
                    scratch = stack.enter_context(TemporaryDirectory())
                    stack.enter_context(import_module("checks.job_pages").job_page(text, patch, scratch))
            gc.freeze()  # each shell collects garbage at exit, which would walk through all that is still alive
            shell = CaptureShell()
            try:
                for cell in cells:
                    shell.cell(cell)
                    if shell.exc:
                        shell.exc.add_note(f"in cell {cell.idx_ + 1} of {self.path.name}")
                        raise shell.exc
            finally:
                shell.close()
                if torch := sys.modules.get("torch"):  # a notebook that fails may leave more, which would slow the rest
                    torch.set_num_threads(1)

    def repr_failure(self, excinfo):
        ours = dropwhile(lambda frame: frame.filename != __file__, traceback.extract_tb(excinfo.tb))
        return "".join([*traceback.format_list(list(ours)), excinfo.exconly()])

    def reportinfo(self):
        return self.path, 0, self.nodeid


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".ipynb":
        return Notebook.from_parent(parent, path=file_path)


def pytest_collection_modifyitems(items):
    """Start the smoke run first and the other checks last, so that the second core takes them while it lasts."""
    items.sort(key=lambda item: (item.path.stem != "packaging", item.path.parent.name == "checks"))
