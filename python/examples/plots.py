"""Plots dE/dx against momentum, and occupancy against time. Usage: plots.py PICTURE"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LogNorm

import isokern

TRACKS, ROWS = 4000, 152
MASSES = {"π": 0.1396, "K": 0.4937, "p": 0.9383, "d": 1.8756}  # GeV

# Straight tracks through all rows, whose clusters' charges straggle about a simple Bethe curve.
random = np.random.default_rng(1)
mass = random.choice(list(MASSES.values()), TRACKS, p=[0.5, 0.2, 0.2, 0.1])
momentum = np.exp(random.uniform(np.log(0.2), np.log(5), TRACKS))
beta_gamma = momentum / mass
mean_charge = 4 * (1 + beta_gamma**-2) * (9 + np.log(beta_gamma))
charge = np.repeat(mean_charge, ROWS) * (1 + 0.35 * random.gumbel(size=TRACKS * ROWS))
zeros = np.zeros(TRACKS * ROWS)
samples = {
    "sample_offsets": np.arange(TRACKS + 1) * ROWS,
    "sample_row": np.tile(np.arange(ROWS)[::-1], TRACKS),
    "sample_q_tot": charge,
    "sample_q_max": charge / 4,
    **{
        f"sample_{name}": zeros
        for name in ("subthreshold", "sector", "snp", "tgl", "z", "pad", "rel_time")
    },
}

with isokern.Device() as device:
    dedx = isokern.run("tpc-dedx", samples, device)["dedx_tot"][:, -1]
    clusters = isokern.generate("tpc-occupancy", 1_000_000)
    occupancy = {
        reach: isokern.run(
            "tpc-occupancy", clusters, device, time_bins_per_bin=16, average_bins=reach
        )["occupancy"]
        for reach in (0, 20)
    }

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
left.hist2d(
    momentum, dedx, (np.geomspace(0.2, 5, 120), np.geomspace(30, 1500, 120)), norm=LogNorm()
)
left.set(xscale="log", yscale="log", xlabel="momentum (GeV)", ylabel="dE/dx (ADC counts)")
left.set_xticks([0.2, 0.5, 1, 2, 5], ["0.2", "0.5", "1", "2", "5"])
left.tick_params(which="minor", labelbottom=False)
for name, rest in MASSES.items():
    at = max(0.21, 0.45 * rest)
    left.annotate(
        name, (1.1 * at, 1.1 * np.median(dedx[(mass == rest) & (abs(momentum / at - 1) < 0.1)]))
    )
for reach, counts in occupancy.items():
    right.plot(16 * np.arange(len(counts)), counts, linewidth=0.8, label=f"average_bins={reach}")
right.set(xlabel="time bin", ylabel="clusters in 16 time bins")
right.legend()
figure.savefig(sys.argv[1], dpi=90)
