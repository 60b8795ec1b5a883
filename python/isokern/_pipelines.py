"""Devices, and the detector pipelines."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import ArgumentError, InputError


class DeviceInfo(NamedTuple):
    id: str
    """What `backend` takes, such as "cuda:1"."""
    name: str
    is_gpu: bool
    architecture: str
    memory_bytes: int | None


def devices() -> list[DeviceInfo]:
    """The devices of this machine. Opening a backend that has none says why."""
    return [DeviceInfo(*info) for info in _native.devices()]


def pipelines() -> list[str]:
    """The names that `run` takes."""
    return _native.pipelines()


class Device:
    """An open device, with its compiled kernels and spare memory. Pass it to `run` as `backend`.

    `threads` limits the CPU; 0 means one for each processor. `mapping` is the folder of O2's
    channel mapping, which is then read only once.
    """

    def __init__(
        self, backend: str = "auto", *, threads: int = 0, mapping: str | PathLike[str] | None = None
    ) -> None:
        self._device: _native.Device | None = _native.Device(backend, threads, mapping)
        self.info = DeviceInfo(*self._device.info())

    def close(self) -> None:
        """Frees the device once no run uses it. Results stay valid."""
        self._device = None

    def __enter__(self) -> Device:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<isokern.Device {self.info.id} ({self.info.name})>"


def run(
    pipeline: str,
    arrays: Mapping[str, ArrayLike],
    backend: str | Device = "auto",
    *,
    mapping: str | PathLike[str] | None = None,
    ignore_unknown: bool = False,
    **settings: ArrayLike,
) -> dict[str, NDArray[Any]]:
    """Runs a pipeline on named arrays, which `settings` add to or override.

    Other threads run meanwhile, and must not write to the arrays. The CPU reads them where they
    lie, if they are contiguous and have the types that `isokern describe` lists. An unknown array
    is ignored, but one whose name seems misspelt only with `ignore_unknown`.
    """
    if not isinstance(arrays, Mapping):
        raise ArgumentError(f"`arrays` is a {type(arrays).__name__}, but must map names to arrays")
    device = (backend if isinstance(backend, Device) else Device(backend))._device
    if device is None:
        raise ArgumentError("the device has been closed")
    known = _native.inputs(pipeline)
    # An unknown entry matters only by its name and size, and may be one that NumPy will not load.
    given = [
        (name, _plain(name, arrays, name in known)) for name in arrays if name not in settings
    ] + [(name, _plain(name, settings, True)) for name in settings]
    return device.run(pipeline, given, list(settings), mapping, ignore_unknown)


def _plain(name: str, arrays: Mapping[str, ArrayLike], is_needed: bool) -> NDArray[Any]:
    try:
        value = arrays[name]
        if np.ma.is_masked(value):  # type: ignore[no-untyped-call, unused-ignore]
            raise ValueError("it has masked elements")
        array = np.asarray(value)
    except ValueError as error:
        if is_needed:
            raise InputError(f"array `{name}`: {error}", name) from error
        return np.empty(0)
    if not is_needed:
        return np.empty(min(array.size, 2))
    if array.dtype.kind not in "biuf":
        return array
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    dtype = np.float32 if array.dtype == np.float16 else array.dtype.newbyteorder("=")
    return np.require(array, dtype, ["C", "A"])


def generate(
    pipeline: str, size: int | None = None, *, seed: int = 1, variant: str | None = None
) -> dict[str, NDArray[Any]]:
    """Simulated input for a pipeline, as `isokern generate` writes it."""
    return _native.generate(pipeline, size, seed, variant)
