"""The pipelines, as a user of the installed package sees them."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import isokern

Arrays = dict[str, NDArray[Any]]

ROOTS = [Path(root) for root in os.environ["ISOKERN_CASES"].split(os.pathsep)]
CASES = sorted(case for root in ROOTS for case in root.glob("*/*.in.npz"))
MAPPING = next((root / "tpc-mapping" for root in ROOTS if (root / "tpc-mapping").is_dir()), None)


def assert_same(found: Arrays, expected: Arrays) -> None:
    assert found.keys() == expected.keys()
    for name, array in expected.items():
        assert (found[name].dtype, found[name].shape) == (array.dtype, array.shape), name
        assert found[name].tobytes() == array.tobytes(), name


@pytest.fixture
def clusters() -> Arrays:
    return isokern.generate("tpc-occupancy", 1000, variant="triggered")


def test_every_pipeline_has_reference_cases() -> None:
    assert {case.parent.name for case in CASES} == set(isokern.pipelines())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def test_a_reference_case_is_reproduced(case: Path) -> None:
    found = isokern.run(case.parent.name, np.load(case), "cpu", mapping=MAPPING)
    assert_same(found, dict(np.load(str(case).replace(".in.npz", ".out.npz"))))


def test_any_form_of_an_array_gives_the_same_output() -> None:
    arrays = isokern.generate("pixel-tracks", 50)
    expected = isokern.run("pixel-tracks", arrays)
    careless: dict[str, Any] = {
        **arrays,
        "circle_cov": np.asfortranarray(arrays["circle_cov"]),
        "circle_par": arrays["circle_par"].astype(">f8"),
        "eta": np.repeat(arrays["eta"], 2)[::2],
        "fit_hits": arrays["fit_hits"].tolist(),
        "line_chi2": np.frombuffer(b"." + arrays["line_chi2"].tobytes(), offset=1),
        "b_field": 5.0,
        "comment": "any text",
        "ragged": [[1], [2, 3]],
    }
    found = isokern.run(
        "pixel-tracks", careless, b_field=float(str(arrays["b_field"])), heavy_ion=False
    )
    assert_same(found, expected)


def test_errors_have_types_and_name_their_cause(clusters: Arrays) -> None:
    with pytest.raises(isokern.InputError, match="a switch is 0 or 1") as refusal:
        isokern.run("tpc-occupancy", clusters, continuous=2)
    assert refusal.value.array == "continuous"
    with pytest.raises(isokern.InputError, match="its type is"):
        isokern.run("tpc-occupancy", clusters, continuous="yes")
    with pytest.raises(isokern.InputError, match="masked"):
        isokern.run("tpc-occupancy", clusters, continuous=np.ma.masked)
    with pytest.raises(isokern.InputError, match="misspelt"):
        isokern.run("tpc-occupancy", {**clusters, "continous": 1})
    with pytest.raises(isokern.ArgumentError, match="did you mean `continuous`"):
        isokern.run("tpc-occupancy", clusters, continous=1)
    with pytest.raises(isokern.ArgumentError, match="the pipelines are"):
        isokern.run("occupancy", clusters)
    with pytest.raises(isokern.UnavailableError):
        isokern.Device("cuda:99")


def test_a_device_stays_open_until_it_is_closed(clusters: Arrays) -> None:
    with isokern.Device("cpu", threads=1) as device:
        assert device.info.id in [info.id for info in isokern.devices()]
        found = isokern.run("tpc-occupancy", clusters, device)
    assert found["counts"].sum() == 1000
    with pytest.raises(isokern.ArgumentError, match="closed"):
        isokern.run("tpc-occupancy", clusters, device)


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def test_the_cpu_copies_no_input(clusters: Arrays) -> None:
    times = np.ones(1 << 23, np.uint32)
    offsets = np.linspace(0, times.size, 5473).astype(np.uint32)
    Path("/proc/self/clear_refs").write_text("5")
    before = peak_bytes()
    isokern.run("tpc-occupancy", clusters, "cpu", cluster_time_flags=times, cluster_offsets=offsets)
    assert peak_bytes() - before < times.nbytes / 2


def test_other_threads_run_meanwhile() -> None:
    arrays, device = isokern.generate("tpc-dedx", 300), isokern.Device("cpu", threads=1)
    results: list[Arrays] = []
    runner = threading.Thread(
        target=lambda: results.append(isokern.run("tpc-dedx", arrays, device))
    )
    interval = sys.getswitchinterval()
    # Then only a thread that gives up the lock by itself lets another run.
    sys.setswitchinterval(1000)
    try:
        runner.start()
        assert not results
    finally:
        sys.setswitchinterval(interval)
        runner.join()
    assert len(results) == 1
