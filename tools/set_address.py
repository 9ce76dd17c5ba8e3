"""Set the course's public git address, and write it into every lesson's Colab cell and link."""

import argparse
import re

import nbformat

from tools.colab_cell import write_colab_parts
from tools.source_cells import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help='an https:// or file:// git address; "" unsets it')
    address = parser.parse_args().address
    # The address becomes part of a Python string, a TOML string and a Markdown link.
    if not re.fullmatch(r"((https|file)://[\w./:%~+-]+)?", address):
        parser.error("give a plain https:// or file:// address, without spaces or credentials")
    settings = ROOT / "pyproject.toml"
    text = re.sub(r"(?m)^address = .*", f'address = "{address}"', settings.read_text("utf-8"))
    settings.write_text(text, encoding="utf-8", newline="\n")
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        write_colab_parts(notebook, path.name, address)
        nbformat.write(notebook, path)


if __name__ == "__main__":
    main()
