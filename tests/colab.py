"""What Colab has installed, from pip-freeze.txt in github.com/googlecolab/backend-info."""

COLAB_VERSIONS = {
    "chardet": "5.2.0",
    "ipykernel": "6.17.1",
    "ipython": "7.34.0",
    "ipywidgets": "7.7.1",
    "jupyter-client": "7.4.9",
    "matplotlib": "3.10.0",
    "networkx": "3.7",
    "notebook": "6.5.7",
    "numpy": "2.1.3",
    "openpyxl": "3.1.5",
    "pandas": "2.2.3",
    "scipy": "1.16.3",
    "traitlets": "5.7.1",
}
