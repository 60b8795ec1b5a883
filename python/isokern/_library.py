"""Kernel libraries that `isokern_embed::export!` made."""

import operator
from enum import IntEnum
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import ArgumentError

_BYTES = 1
# By the codes of isokern.h.
_TYPES = dict(enumerate(["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8"], start=2))
_U64, _I64 = 5, 9

_Bytes = NDArray[np.uint8]
_Argument = tuple[int, bytes | None, _Bytes | None, _Bytes | None]


class _Role(IntEnum):
    INTEGER = 1
    VALUE = 2
    READ = 3
    WRITTEN = 4
    PARTS = 5


class Library:
    """The kernels of a shared library, on one open device.

    `entry` is the `library` of its `export!`. The default is the file's name, less "lib" and ".so".
    The backends are those that the library was built with.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        entry: str | None = None,
        backend: str = "auto",
        *,
        threads: int = 0,
    ) -> None:
        file = Path(path).absolute()
        entry = entry or file.name.removeprefix("lib").partition(".")[0]
        self._library = _native.Library(file, entry, backend, threads)
        self._exports = dict(self._library.exports)
        self.device: str = self._library.device_name
        self.kernels: list[str] = list(self._exports)

    def launch(self, kernel: str, units: int, *arguments: ArrayLike | None) -> None:
        """Runs so many items or blocks of a kernel or exported function, and waits for it.

        What it writes must be a contiguous array of its own type, which changes in place. All else
        is converted if its values fit. A struct is an element of a structured array.
        """
        if kernel not in self._exports:
            raise ArgumentError(f"the library exports {self.kernels}, not {kernel!r}")
        expected = self._exports[kernel]
        if len(arguments) != len(expected):
            count = f"{len(arguments)} arguments were given, but it takes {len(expected)}"
            raise ArgumentError(f"`{kernel}`: {count}")
        if not 0 <= operator.index(units) < 2**64:
            raise ArgumentError(f"`{kernel}`: `units` is {units}, which is no count")
        given: list[_Argument] = []
        for value, (role, code, is_optional) in zip(arguments, expected, strict=True):
            try:
                argument = _argument(value, _Role(role), code, is_optional)
                if any(_conflict(argument, earlier) for earlier in given):
                    raise ValueError("it overlaps an earlier argument, and one is written")
            except (TypeError, ValueError, ArithmeticError) as error:
                raise ArgumentError(f"`{kernel}`: argument {len(given) + 1}: {error}") from error
            given.append(argument)
        self._library.launch(kernel, units, given)
        for value, (*_, written) in zip(arguments, given, strict=True):
            if written is not None and isinstance(value, np.ndarray):
                _make_nans_canonical(value)


def _argument(value: Any, role: _Role, code: int, is_optional: bool) -> _Argument:
    if value is None:
        if not is_optional:
            raise TypeError("it is None, but is not optional")
        return code, None, None, None
    if role == _Role.INTEGER or (role == _Role.PARTS and np.ndim(value) == 0):
        number = int(value) if isinstance(value, np.bool_) else operator.index(value)
        code = _I64 if number < 0 else _U64
        return code, np.array(number, _TYPES[code]).tobytes(), None, None
    if role == _Role.WRITTEN:
        if not isinstance(value, np.ndarray) or not value.flags.carray:
            raise TypeError("it is written, so it must be a contiguous and writable NumPy array")
        if code != _BYTES and value.dtype != _TYPES[code]:
            raise TypeError(
                f"it is written, so it must have {np.dtype(_TYPES[code])}, not {value.dtype}"
            )
        return code, None, None, _bytes_of(value, code)
    array = np.asarray(value) if code == _BYTES else _converted(value, np.dtype(_TYPES[code]))
    data = _bytes_of(np.require(array, requirements=["C", "A"]), code)
    return (code, data.tobytes(), None, None) if role == _Role.VALUE else (code, None, data, None)


def _bytes_of(array: NDArray[Any], code: int) -> _Bytes:
    is_record = array.dtype.names is not None or array.dtype == np.uint8
    if code == _BYTES and not (is_record and array.dtype.isnative and not array.dtype.hasobject):
        raise TypeError(
            f"it has {array.dtype}, but a struct needs a native structured type, or uint8"
        )
    return np.asarray(array).reshape(-1).view(np.uint8)


def _converted(value: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype == dtype:
        return array
    if array.dtype.kind not in "biuf":
        raise TypeError(f"it has {array.dtype}, but {dtype} is needed")
    with np.errstate(all="ignore"):
        result: NDArray[Any] = array.astype(dtype)
    fits = np.isfinite(result) == np.isfinite(array) if dtype.kind == "f" else result == array
    if not np.all(fits):
        raise ValueError(f"{array[~fits].flat[0]} does not fit {dtype}")
    return result


def _conflict(first: _Argument, second: _Argument) -> bool:
    pairs = (first[3], second[2]), (first[3], second[3]), (first[2], second[3])
    return any(a is not None and b is not None and np.may_share_memory(a, b) for a, b in pairs)


def _make_nans_canonical(array: NDArray[Any]) -> None:
    """The CPU writes in place, and leaves whichever NaN the processor made."""
    for field in array.dtype.names or ():
        _make_nans_canonical(array[field])
    if array.dtype.kind == "f":
        np.copyto(array, np.nan, where=np.isnan(array))
