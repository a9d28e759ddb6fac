"""What PLY, PCD and LAS have no place for, as JSON in their comments or records.

Every field is stored as plain numbers, so other programs need none of this to load it.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import IO

import numpy as np

from eigenscope.arrays import Array
from eigenscope.files.reading import EXACT, text_array, unique_names

_LINE = 900  # characters; RPly and Open3D take lines of up to 1,024
_COMMENT = re.compile(rb"(?m)^(?:comment|#) eigenscope (\S+)")
_LOW_BITS = 2**11 - 1  # those of 64 that a double's 53 leave over


@dataclass
class Legend:
    crs: str | None = None
    names: dict[str, str] = field(default_factory=dict)  # as stored → the field's own
    texts: dict[str, list[str]] = field(default_factory=dict)  # what a field's 0, 1, 2... stand for
    low_bits: dict[str, str] = field(default_factory=dict)  # a field → the one with its last bits

    def as_numbers(self, fields: Mapping[str, Array]) -> dict[str, Array]:
        """`fields` in types that all the binary formats have."""
        numbers = {}
        for name, values in fields.items():
            if values.dtype.kind == "b":
                values = values.astype(np.uint8)
            elif values.dtype.kind == "f" and values.itemsize not in (4, 8):
                values = values.astype(np.float64)
            elif values.dtype.kind not in "iuf":
                codes: dict[str, int] = {}
                found = [codes.setdefault(text, len(codes)) for text in as_texts(values)]
                values, self.texts[name] = np.array(found, np.min_scalar_type(len(codes))), [*codes]
            numbers[name] = values.astype(values.dtype.newbyteorder("="), copy=False)
        return numbers

    def without_long_integers(self, fields: dict[str, Array]) -> dict[str, Array]:
        """64-bit integers become 32-bit ones or doubles, with the bits that those lack beside."""
        short = dict(fields)
        for name, values in fields.items():
            if values.dtype.kind == "f" or values.itemsize < 8:
                continue
            reach = max(int(values.max(initial=0)), -int(values.min(initial=0)))
            if reach >= EXACT:
                low = self.low_bits[name] = unique_names([*short, f"{name}_low_bits"])[-1]
                short[low], values = (
                    (values & _LOW_BITS).astype(np.uint16),
                    values - (values & _LOW_BITS),
                )
            short[name] = values.astype(np.int32 if reach < 2**31 else np.float64)
        return short

    def stored_as(self, names: Iterable[str], fields: Mapping[str, Array]) -> dict[str, Array]:
        """`fields` under the `names` that the format allows."""
        own = dict(zip(names, fields, strict=True))
        self.names |= {stored: name for stored, name in own.items() if stored != name}
        return {stored: fields[name] for stored, name in own.items()}

    def restore(self, stored: dict[str, Array]) -> dict[str, Array]:
        """The fields as they were. Any that another program has changed since stay numbers."""
        fields = {self.names.get(name, name): values for name, values in stored.items()}
        for name, low in self.low_bits.items():
            if name in fields and low in fields and fields[name].dtype == np.float64:
                dtype = np.uint64 if fields[name].max(initial=0) >= 2.0**63 else np.int64
                fields[name] = fields[name].astype(dtype) + fields.pop(low).astype(dtype)
        for name, texts in self.texts.items():
            codes = fields.get(name)
            if codes is not None and codes.dtype.kind == "u" and codes.max(initial=0) < len(texts):
                fields[name] = text_array(texts)[codes]
        return fields

    def pieces(self, size: int = _LINE) -> list[str]:
        """ASCII with no blank and no #, which readers of headers would take out."""
        content = {key: value for key, value in vars(self).items() if value}
        text = json.dumps(content, separators=(",", ":")) if content else ""
        text = text.replace(" ", "\\u0020").replace("#", "\\u0023")
        return [text[start : start + size] for start in range(0, len(text), size)]

    def comments(self, mark: str) -> list[str]:
        return [f"{mark} eigenscope {piece}" for piece in self.pieces()]

    @classmethod
    def from_pieces(cls, pieces: Iterable[bytes]) -> "Legend":
        text = b"".join(pieces)
        return cls(**json.loads(text)) if text.startswith(b"{") else cls()

    @classmethod
    def from_header(cls, stream: IO[bytes]) -> "Legend":
        """From the comments in what has been read of `stream`."""
        end = stream.tell()
        stream.seek(0)
        return cls.from_pieces(_COMMENT.findall(stream.read(end)))


def as_texts(values: Array) -> list[str]:
    cells = values.astype(str) if values.dtype.kind in "Mm" else values
    return [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in cells.tolist()]
