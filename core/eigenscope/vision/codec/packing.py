"""What a coded image really costs: quantised scores and basis, deflated into bytes."""

import io
import struct
import zlib
from dataclasses import replace

import numpy as np

from eigenscope.arrays import Array, Floats
from eigenscope.runtime import tasks
from eigenscope.vision.codec.bases import Basis, dct_basis
from eigenscope.vision.codec.blocks import grid_of, peak_of, working_type
from eigenscope.vision.codec.coded_image import CodedImage

# height, width, channels (0 if grey), dtype, block, whether the basis is the DCT, axes, step
_HEADER = struct.Struct("<IIBcB?Hd")
_MEAN_LEVELS = 8  # to a step
_FINEST = 2.0**-36  # of white: a step that changes no pixel, and whose counts still fit 64 bits


def step_of(quantization: float, image: Array) -> float:
    """The step in the image's own values, from one on a scale where white is 255. 0 is none."""
    bounded = min(max(quantization, 255 * _FINEST), 255 / _FINEST)
    return bounded * peak_of(image) / 255 if quantization else 0.0


def quantise(coded: CodedImage, step: float) -> CodedImage:
    """Round the scores to multiples of `step`, and a learned basis as finely as that warrants."""
    basis = coded.basis
    if not basis.universal:
        grain = 2.0 ** -_precisions(replace(coded, step=step))[:, None]
        mean = np.rint(basis.mean * _MEAN_LEVELS / step) * step / _MEAN_LEVELS
        basis = replace(basis, mean=mean, axes=np.rint(basis.axes / grain) * grain)
    return replace(coded, basis=basis, step=step)


def pack(coded: CodedImage) -> bytes:
    """Everything that `unpack` needs to rebuild a quantised image, basis included."""
    basis = coded.basis
    # Entropy coding without a search for repeats, which noise-like scores do not have.
    deflate = zlib.compressobj(memLevel=5, strategy=zlib.Z_RLE)
    parts = []
    precisions = _precisions(coded)
    used = np.flatnonzero(np.abs(coded.scores).max(axis=(1, 2)) >= coded.step / 2)
    count = int(used[-1]) + 1 if len(used) else 0
    if not basis.universal:
        axes = basis.axes[:count] * 2.0 ** precisions[:count, None]
        for numbers in (precisions[:count], basis.mean * _MEAN_LEVELS / coded.step, axes):
            parts.append(deflate.compress(_to_bytes(numbers)))
    for index in range(count):
        tasks.checkpoint()
        levels = coded.levels(coded.scores[index]).ravel()
        # Neighbouring blocks are about equally bright: the first score is sent as differences.
        numbers = np.diff(levels.astype(np.int64), prepend=0) if index == 0 else levels
        parts.append(deflate.compress(_to_bytes(numbers)))
    height, width, channels = (*coded.shape, 0)[:3]
    kind = coded.dtype.char.encode()
    header = _HEADER.pack(
        height, width, channels, kind, basis.block, basis.universal, count, coded.step
    )
    return b"".join([header, *parts, deflate.flush()])


def unpack(packed: bytes) -> Array:
    """The image that `pack` stored."""
    height, width, channels, kind, block, universal, count, step = _HEADER.unpack_from(packed)
    shape = (height, width, channels) if channels else (height, width)
    stream = io.BytesIO(zlib.decompress(packed[_HEADER.size :]))
    size, dtype = block * block * (channels or 1), np.dtype(kind)
    if universal:
        basis = dct_basis(block, channels or 1).first(count)
    else:
        grain = 2.0 ** -_read(stream, count)[:, None]
        mean = _read(stream, size) * step / _MEAN_LEVELS
        basis = Basis(block, mean, _read(stream, count * size).reshape(count, size) * grain)
    down, across = grid_of(shape, block)
    levels = np.array([_read(stream, down * across) for _ in range(count)])
    levels = levels.reshape(count, down * across)
    levels[:1] = levels[:1].cumsum(axis=1)
    scores = (levels * step).astype(working_type(dtype)).reshape(count, down, across)
    return CodedImage(shape, dtype, basis, scores, np.zeros(count), step).decode()


def _precisions(coded: CodedImage) -> Floats:
    """Binary places for each axis: over all blocks, rounding an entry costs what a score does."""
    lengths = coded.spreads * np.sqrt(np.prod(coded.scores.shape[1:]))
    return np.ceil(np.log2(np.maximum(lengths / coded.step, 4 * coded.basis.block)))


def _to_bytes(numbers: Array) -> bytes:
    """Whole numbers as 0, −1, 1, −2 … → 0, 1, 2, 3 …: their width, then byte after byte of all."""
    whole = np.rint(numbers).astype(np.int64).ravel()
    folded = (whole << 1) ^ (whole >> 63)
    narrow = folded.astype(np.min_scalar_type(folded.max(initial=0)).newbyteorder("<"))
    return bytes([narrow.itemsize]) + narrow.view(np.uint8).reshape(-1, narrow.itemsize).T.tobytes()


def _read(stream: io.BytesIO, count: int) -> Array:
    width = stream.read(1)[0]
    planes = np.frombuffer(stream.read(width * count), np.uint8).reshape(width, count)
    folded = planes.T.copy().view(f"<u{width}").ravel().astype(np.int64)
    return (folded >> 1) ^ -(folded & 1)
