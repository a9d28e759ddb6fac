"""What a user says about a table, where the file's own evidence is not to decide."""

from dataclasses import dataclass

from eigenscope.arrays import as_count
from eigenscope.errors import InputError
from eigenscope.files.tables.layout import SEPARATORS
from eigenscope.text import tr


@dataclass
class TableOptions:
    """Those of `read_table`, checked. None leaves the choice to the file."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    skip_rows: int = 0

    def __post_init__(self) -> None:
        mark = {**SEPARATORS, "\\t": "\t"}.get(str(self.separator).lower(), self.separator)
        if mark is not None and (len(mark) != 1 or mark in '"\r\n'):
            raise InputError(tr("The separator must be one character, not “{text}”.", text=mark))
        if self.decimal not in (None, ".", ","):
            message = tr("The decimal mark must be . or , and not “{text}”.", text=self.decimal)
            raise InputError(message)
        if not isinstance(self.header, bool | None):  # to pandas, 0 means that there is one
            raise InputError(tr("header must be true or false, not “{text}”.", text=self.header))
        self.separator, self.skip_rows = mark, as_count(self.skip_rows, "skip_rows", 0)
