"""Tables for the terminal, in which no text is ever taken for markup."""

import io
import os
import sys

from rich import box
from rich.console import Console
from rich.table import Table

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="replace")

# A pipe has no width, and wrapped lines would only hinder grep.
console = Console(markup=False, highlight=False, emoji=False, width=None if os.isatty(1) else 400)


def table(*headings: str, numbers: range = range(0)) -> Table:
    """`numbers` are the columns to align right."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        result.add_column(heading, justify="right" if index in numbers else "left", overflow="fold")
    return result


def show(content: Table) -> None:
    console.print()
    console.print(content)
