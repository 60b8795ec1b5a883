from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Path = str | PathLike[str]
_Info = tuple[str, str, bool, str, int | None]
_Bytes = NDArray[np.uint8]

def devices() -> list[_Info]: ...
def pipelines() -> list[str]: ...
def inputs(pipeline: str) -> list[str]: ...
def generate(
    pipeline: str, size: int | None, seed: int, variant: str | None
) -> dict[str, NDArray[Any]]: ...

class Device:
    def __init__(self, backend: str, threads: int, mapping: _Path | None) -> None: ...
    def info(self) -> _Info: ...
    def run(
        self,
        pipeline: str,
        given: list[tuple[str, NDArray[Any]]],
        settings: list[str],
        mapping: _Path | None,
        ignore_unknown: bool,
    ) -> dict[str, NDArray[Any]]: ...

class Library:
    device_name: str
    exports: list[tuple[str, list[tuple[int, int, bool]]]]
    def __init__(self, path: _Path, entry: str, backend: str, threads: int) -> None: ...
    def launch(
        self,
        kernel: str,
        units: int,
        given: list[tuple[int, bytes | None, _Bytes | None, _Bytes | None]],
    ) -> None: ...
