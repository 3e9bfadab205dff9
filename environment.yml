# The conda route. In this folder: conda env create -f environment.yml
name: interaction-workbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - jupyterlab>=4.2,<5
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - numpy>=2.0
  - pandas>=2.2
  - pytest>=8
  - scipy>=1.13
  - pip
  # The workbook itself, with the small pure-Python packages that pyproject.toml lists.
  - pip:
      - -e .[test]
