"""A user's frames, and the calibration of the camera that took them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageOps

from .._case import Array
from .._files import RunError

PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp")


@dataclass(frozen=True)
class Lens:
    """As OpenCV has it, with the middle of the first pixel at (0, 0)."""

    matrix: Array
    distortion: Array


def plain_lens(width: int, height: int, field_of_view_deg: float) -> Lens:
    focal = max(width, height) / 2 / np.tan(np.radians(field_of_view_deg) / 2)
    matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
    return Lens(matrix, np.zeros(5))


def _numbers(node: Any) -> list[float]:
    """Of a matrix as OpenCV or ROS writes it, or of nested lists."""
    if node.isMap():
        return _numbers(node.getNode("data"))
    if node.isSeq():
        return [number for k in range(node.size()) for number in _numbers(node.at(k))]
    return [] if node.empty() else [node.real() if node.isReal() or node.isInt() else np.nan]


def read_lens(path: Path, width: int, height: int) -> Lens:
    """From YAML, JSON or XML, for frames of this size."""
    try:
        text = path.read_text(encoding="utf-8-sig").strip() + "\n"
        header = "" if text.startswith(("%YAML", "{", "<")) else "%YAML:1.0\n"
        file = cv2.FileStorage(header + text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        matrix, distortion, *size = (
            np.array(_numbers(file.getNode(key)))
            for key in ("camera_matrix", "distortion_coefficients", "image_width", "image_height")
        )
        model, keys = file.getNode("distortion_model").string(), file.root().keys()
    except OSError as error:
        raise RunError(f"cannot open {path}: {error.strerror}") from error
    except (UnicodeError, SystemError, cv2.error) as error:
        raise RunError(f"{path} is not UTF-8 YAML, JSON or XML that OpenCV reads") from error
    is_whole = len(matrix) == 9 and np.isfinite(matrix).all() and (matrix[[0, 4]] > 0).all()
    if not is_whole or matrix[[1, 3, 6, 7, 8]].tolist() != [0, 0, 0, 0, 1]:
        raise RunError(f"{path}: camera_matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
    if not len(distortion) and (other := [key for key in keys if "dist" in key.lower()]):
        raise RunError(f"{path} has {other[0]}, but no distortion_coefficients")
    if len(distortion) not in (0, 4, 5, 8, 12, 14) or not np.isfinite(distortion).all():
        raise RunError(f"{path}: distortion_coefficients must be 4, 5, 8, 12 or 14 numbers")
    if model not in ("", "plumb_bob", "rational_polynomial"):
        raise RunError(f"{path}: the distortion_model {model} is not OpenCV's pinhole model")
    if np.isnan(stated := np.concatenate(size)).any():
        raise RunError(f"{path}: image_width and image_height must be plain numbers")
    if len(stated) == 2 and stated.tolist() != [width, height]:
        theirs = f"{stated[0]:g} x {stated[1]:g}"
        raise RunError(f"{path} is for frames of {theirs}, and these are {width} x {height}")
    return Lens(matrix.reshape(3, 3), distortion if len(distortion) else np.zeros(5))


def is_one_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES and not path.is_dir()


def read_footage(path: Path) -> tuple[Iterator[Array], float | None]:
    """Frames [height, width, 3] of a folder of pictures, one picture or a video, and its rate."""
    if path.is_dir():
        files = [p for p in path.iterdir() if p.suffix.lower() in PICTURES and p.name[0] != "."]
        if not files:
            raise RunError(f"{path} has no pictures: {', '.join(PICTURES)}")
        return map(_picture, sorted(files, key=_in_counting_order)), None
    if not path.exists():
        raise RunError(f"{path} does not exist")
    if is_one_picture(path):
        return iter([_picture(path)]), None
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    video = cv2.VideoCapture(str(path.resolve()))
    if not video.isOpened():
        raise RunError(f"{path} is not a video that OpenCV reads")
    rate = video.get(cv2.CAP_PROP_FPS)
    return _frames(video), rate if rate > 0 else None


def _in_counting_order(path: Path) -> str:
    """So that 10.png follows 9.png."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(24), path.name)


def _picture(path: Path) -> Array:
    try:
        with Image.open(path) as picture:
            upright = ImageOps.exif_transpose(picture)
            if upright.mode.startswith("I"):
                # A laboratory's camera fills 10 to 16 bits, of which Pillow would clip all but 8.
                levels = np.asarray(upright)
                spare = max(int(levels.max()).bit_length() - 8, 0)
                upright = Image.fromarray((levels >> spare).astype(np.uint8))
            return np.asarray(upright.convert("RGB"))
    except (OSError, ValueError) as error:
        raise RunError(f"{path} is not a picture that can be read: {error}") from error


def _frames(video: Any) -> Iterator[Array]:
    while (taken := video.read())[0]:
        yield np.ascontiguousarray(taken[1][..., ::-1])
    video.release()
