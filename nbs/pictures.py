"""For `make pictures`: execute notebooks in place, so that their stored pictures and printed results are current."""

import argparse
import base64
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

NBS = Path(__file__).resolve().parent
LOCAL_FOLDERS = (NBS.parent, Path(sys.prefix), Path.home(), Path(tempfile.gettempdir()))
TOUR = NBS / "index.ipynb"
README_PICTURE = NBS.parent / "figures" / "darcy_prediction.png"  # a copy of the tour's first picture


def has_outputs(path: Path) -> bool:
    return any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


def smaller(png: str) -> str:
    "With a palette, which about halves it, and without the name of the software that drew it."
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA")
    packed = io.BytesIO()
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    on_white.quantize(256, Image.Quantize.MAXCOVERAGE).save(packed, "png", optimize=True)
    return base64.b64encode(packed.getvalue()).decode()


def tidy(cell: nbformat.NotebookNode, path: Path) -> None:
    "Drop what differs from one run or machine to the next."
    cell.execution_count = None
    cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    for output in cell.outputs:
        data = output.get("data", {})
        text = output.get("text", "") + "".join(str(value) for kind, value in data.items() if kind.startswith("text/"))
        for folder in LOCAL_FOLDERS:
            if f"{folder}{os.sep}" in text:
                sys.exit(f"{path} shows a path under {folder}. Show the file's name alone.")
        if "execution_count" in output:
            output.execution_count = None
        if "image/png" in data:
            data["image/png"] = smaller(data["image/png"])


@contextmanager
def with_smoke_profile(notebook: nbformat.NotebookNode) -> Iterator[None]:
    "An experiment's stored outputs are those of a smoke run. The cell that asks for it is not kept."
    cells = notebook.cells
    places = [i + 1 for i, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", ())]
    with tempfile.TemporaryDirectory() as out:
        for place in places:
            cells.insert(place, nbformat.v4.new_code_cell(f'profile = "smoke"\nout = {out!r}'))
        yield
    for place in places:
        del cells[place]


def first_picture(notebook: nbformat.NotebookNode) -> bytes:
    outputs = (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))
    return base64.b64decode(next(data["image/png"] for data in outputs if "image/png" in data))


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, 4)
    metadata = dict(notebook.metadata)
    folder = {"metadata": {"path": path.parent}}
    client = NotebookClient(notebook, resources=folder, record_timing=False, coalesce_streams=True)
    with with_smoke_profile(notebook):
        client.execute(env=os.environ | {"OMP_NUM_THREADS": "1"})
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            tidy(cell, path)
    nbformat.write(notebook, path)
    if path.resolve() == TOUR:
        README_PICTURE.write_bytes(first_picture(notebook))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, every notebook that stores an output")
    parser.add_argument("--only", default="", help="parts of their paths under nbs/, with commas between")
    given = parser.parse_args()
    found = (path for path in sorted(NBS.rglob("*.ipynb")) if ".ipynb_checkpoints" not in path.parts)
    paths = given.files or [path for path in found if has_outputs(path)]
    chosen = {part: [p for p in paths if part in os.path.relpath(p, NBS)] for part in given.only.split(",")}
    unknown = [part for part, matches in chosen.items() if not matches]
    if unknown:
        sys.exit(f"No notebook with stored outputs has '{unknown[0]}' in its path. Name a folder or a file under nbs/.")
    for path in sorted(set().union(*chosen.values())):
        print(os.path.relpath(path), flush=True)
        refresh(path)
