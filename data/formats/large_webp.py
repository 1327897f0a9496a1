"""A large WebP, shrunk as it is decoded. Run this in a worker.

Pillow holds four full copies, which is 800 MB for a photo. The libwebp that it brings can scale
row by row, but Pillow does not offer that, so it is called here. See libwebp's `decode.h`.
"""

import ctypes
import struct
from ctypes import c_int, c_size_t, c_void_p
from typing import NamedTuple

from PIL import Image, _webp

_ABI = 0x0200  # libwebp refuses a call if its structs are no longer those of this major version
_RGBA, _NO_MEMORY = 1, 1


class _Config(ctypes.Structure):
    """`WebPDecoderConfig`, with the parts that are not used here as padding."""

    _fields_ = (
        *((name, c_int) for name in ("width", "height", "has_alpha", "has_animation")),
        ("_input", c_int * 6),
        ("colorspace", c_int),
        ("_size", c_int * 2),
        ("is_external_memory", c_int),
        ("rgba", c_void_p),
        ("stride", c_int),
        ("size", c_size_t),
        ("_planes", c_void_p * 5),
        ("_output", c_int * 8),
        ("_private_memory", c_void_p),
        ("_options", c_int * 7),
        *((name, c_int) for name in ("use_scaling", "scaled_width", "scaled_height")),
        ("_more_options", c_int * 9),
    )


class Header(NamedTuple):
    size: tuple[int, int]
    animated: bool


def header(raw: bytes) -> Header | None:
    """None if it is no WebP. Also on Windows, which hides libwebp but has no cap on memory."""
    library, config = ctypes.CDLL(_webp.__file__), _Config()
    if not hasattr(library, "WebPDecode"):
        return None
    if library.WebPGetFeaturesInternal(raw, c_size_t(len(raw)), ctypes.byref(config), _ABI):
        return None
    return Header((config.width, config.height), bool(config.has_animation))


def decoded(raw: bytes, size: tuple[int, int]) -> Image.Image:
    library, config = ctypes.CDLL(_webp.__file__), _Config()
    pixels = ctypes.create_string_buffer(4 * size[0] * size[1])
    config.colorspace, config.is_external_memory = _RGBA, True
    config.rgba, config.stride, config.size = ctypes.addressof(pixels), 4 * size[0], len(pixels)
    config.use_scaling, (config.scaled_width, config.scaled_height) = True, size
    if status := library.WebPDecode(raw, c_size_t(len(raw)), ctypes.byref(config)):
        raise MemoryError if status == _NO_MEMORY else OSError
    image = Image.frombytes("RGBA", size, pixels.raw)
    image.info["exif"] = _exif(raw)
    return image if config.has_alpha else image.convert("RGB")


def _exif(raw: bytes) -> bytes:
    at = 12
    while at + 8 <= len(raw):
        name, size = struct.unpack_from("<4sI", raw, at)
        if name == b"EXIF":
            return raw[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    return b""
