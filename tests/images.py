"""Pictures to upload, and reading those that come back."""

import io
import random

from PIL import Image


def encoded(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def plain(colour="red", size=(60, 40), format="PNG", mode="RGB", **options):
    return encoded(Image.new(mode, size, colour), format, **options)


def noise(size=(300, 300), seed=1):
    return Image.frombytes("RGB", size, random.Random(seed).randbytes(3 * size[0] * size[1]))


def opened(content):
    return Image.open(io.BytesIO(content))


def is_about(pixel, colour):
    wanted = Image.new("RGB", (1, 1), colour).getpixel((0, 0))
    return all(abs(a - b) < 24 for a, b in zip(pixel[:3], wanted, strict=True))


def shows(content, colour):
    image = opened(content).convert("RGB")
    return is_about(image.getpixel((image.width // 2, image.height // 2)), colour)
