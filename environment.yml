# conda env create -f environment.yml && conda activate nop && nop paper
# Python and PyTorch come from conda-forge. pip adds the rest, which pyproject.toml lists.
name: nop
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pytorch>=2.6
  - make
  - pip
  - pip:
      - --editable .[lab,dev]
