"""Detector pipelines and your own Rust kernels on NumPy arrays, with the same bits everywhere."""

from ._errors import (
    ArgumentError,
    CheckError,
    DeviceError,
    Error,
    InputError,
    LimitError,
    UnavailableError,
)
from ._library import Library
from ._pipelines import Device, DeviceInfo, devices, generate, pipelines, run

__all__ = [
    "ArgumentError",
    "CheckError",
    "Device",
    "DeviceError",
    "DeviceInfo",
    "Error",
    "InputError",
    "Library",
    "LimitError",
    "UnavailableError",
    "devices",
    "generate",
    "pipelines",
    "run",
]
