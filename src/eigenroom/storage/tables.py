"""Lists and tables as people and spreadsheets save them."""

import csv
import io
from pathlib import Path

from eigenroom.errors import InputError
from eigenroom.storage.text import read_text

MOST_BYTES = 64 * 2**20
DELIMITERS = (";", "\t", ",")
TABLE_IN_FOLDER = "labels.csv"
WORKBOOK_SUFFIXES = (".numbers", ".ods", ".xls", ".xlsm", ".xlsx")


def read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The line number and trimmed cells of each row that is neither blank nor a `#` comment.

    The delimiter is the one that splits the most lines. A comma loses a tie, since it also occurs in names and numbers.
    """
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise InputError(f"{path} is a workbook. Save its sheet as CSV (UTF-8), and give that.")
    if path.suffix.lower() == ".zip":
        raise InputError(f"{path} is an archive. Unpack it, and give the folder.")
    text = read_text(path, MOST_BYTES)
    lines = text.split("\n", 200)[:200]
    delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line.strip() for line in lines))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}.") from None
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith(("# ", "sep="))]
