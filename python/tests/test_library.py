"""The kernels of capi/tests/kernels."""

import os
from typing import Any

import numpy as np
import pytest

import isokern

HIT = np.dtype([("charge", "f4"), ("pad", "u4")])


@pytest.fixture(scope="module", params=os.environ["ISOKERN_BACKENDS"].split(","))
def library(request: pytest.FixtureRequest) -> isokern.Library:
    return isokern.Library(os.environ["ISOKERN_KERNELS"], "test_kernels", request.param)


def test_a_kernel_writes_in_place_and_takes_plain_numbers(library: isokern.Library) -> None:
    values = np.array([[1, 2], [3, np.inf]], np.float32)
    library.launch("scale", 4, values, 0.1)
    assert values[0].tolist() == [np.float32(0.1), np.float32(0.2)]
    library.launch("scale", 4, values, 0)
    assert values.view(np.uint32).tolist() == [[0, 0], [0, 0x7FC00000]]
    gathered = np.zeros(2, np.uint32)
    library.launch("gather", 2, gathered, [2, 0], np.arange(10, 20)[::2])
    assert gathered.tolist() == [14, 10]
    library.launch("scale", 0, np.zeros(0, np.float32), 1)


def test_parts_options_structs_and_functions(library: isokern.Library) -> None:
    slots = np.zeros(4, np.uint32)
    library.launch("number_parts", 2, slots, 2, None, True)
    assert slots.tolist() == [0, 0, 2, 2]
    library.launch("number_parts", 2, slots, [0, 1, 4], [5, 5], False)
    library.launch("add_up", 0, slots)
    assert slots.tolist() == [0, 5, 11, 17]
    hits = np.zeros(2, HIT)
    library.launch("fill_hits", 2, hits, np.array((1.5, 7), HIT))
    assert hits.tolist() == [(1.5, 7)] * 2


def test_wrong_arguments_are_refused(library: isokern.Library) -> None:
    floats, words = np.zeros(4, np.float32), np.zeros(4, np.uint32)
    wrong: list[tuple[str, list[Any], str]] = [
        ("scales", [], "the library exports"),
        ("scale", [floats], "it takes 2"),
        ("scale", [np.zeros(4), 2], "must have float32, not float64"),
        ("scale", [np.zeros(8, np.float32)[::2], 2], "contiguous and writable"),
        ("scale", [np.frombuffer(bytes(16), np.float32), 2], "contiguous and writable"),
        ("scale", [floats, 1e39], "does not fit float32"),
        ("scale", [floats, None], "not optional"),
        ("gather", [words, [0, 0, 0, -1], [1]], "-1 does not fit uint32"),
        ("gather", [words, words, [1]], "overlaps"),
        ("fill_u8", [np.zeros(4, np.uint8), 256], "256 does not fit u8"),
        ("fill_hits", [floats, (1.5, 7)], "structured"),
    ]
    for kernel, arguments, cause in wrong:
        with pytest.raises(isokern.ArgumentError, match=cause):
            library.launch(kernel, 4, *arguments)
    with pytest.raises(isokern.CheckError, match="item 1"):
        library.launch("gather", 2, words[:2], [0, 5], [1])
    with pytest.raises(isokern.UnavailableError, match="undefined symbol"):
        isokern.Library(os.environ["ISOKERN_KERNELS"], "absent")
