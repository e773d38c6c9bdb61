"""Fresh synthetic readout series, and the change points that Rbeast accepts in them under the published settings.

Usage: change_points.py OUT_STEM SEED COUNT   (needs numpy and Rbeast)
Writes OUT_STEM.csv and OUT_STEM.rbeast.json. Rbeast is only run, as a reference.
"""

import json
import sys
from pathlib import Path

import numpy as np
import Rbeast

LENGTHS = [25, 40, 70, 110, 154, 240, 366]


def draw_series(random: np.random.Generator) -> np.ndarray:
    """Logits that jump a few times and wander in between, rounded as bfloat16 rounds them."""
    length = random.choice(LENGTHS)
    level, wander, noise = random.normal(0, 1, 4), np.zeros(4), random.uniform(0.2, 0.7)
    jump_chance, rows = random.uniform(1, 9) / length, []
    for position in range(length):
        if random.random() < jump_chance:
            level = random.normal(0, 1 + 2 * position / length, 4)
        wander = 0.5 * wander + random.normal(0, noise, 4)
        weights = np.exp(np.round((level + wander) * 8) / 8 / 0.7)
        rows.append(weights / weights.sum())
    return np.array(rows)


def run_beast(series: np.ndarray, seed: int) -> dict:
    distances = np.linalg.norm(series - series[0], axis=1)
    trend = Rbeast.beast(
        distances,
        start=1,
        deltat=1,
        season="none",
        tcp_minmax=[0, min(10, max(1, (len(distances) - 6) // 3))],
        torder_minmax=[1, 1],
        tseg_minlength=3,
        tseg_leftmargin=3,
        tseg_rightmargin=3,
        mcmc_seed=seed,
        mcmc_chains=3,
        mcmc_samples=8000,
        mcmc_thin=5,
        mcmc_burbin=200,
        quiet=True,
    ).trend
    modes = [round(float(mode)) - 1 for mode in np.ravel(trend.cp) if np.isfinite(mode)]
    accepted = [at for at in modes if trend.cpOccPr[at] >= 0.7] if np.ravel(trend.ncpPr)[0] < 0.1 else []
    return {"accepted": sorted(accepted), "fitted_distance": np.ravel(trend.Y).tolist()}


if __name__ == "__main__":
    stem, random = sys.argv[1], np.random.default_rng(int(sys.argv[2]))
    lines, results = ["example_id,position_index,prob_up,prob_down,prob_left,prob_right"], {}
    for index in range(int(sys.argv[3])):
        name, series = f"series_{index:03}", draw_series(random)
        lines += [",".join(map(str, [name, position, *row])) for position, row in enumerate(series.tolist())]
        results[name] = {**run_beast(series, 42), "accepted_with_another_seed": run_beast(series, 43)["accepted"]}
    Path(f"{stem}.csv").write_text("\n".join(lines) + "\n")
    Path(f"{stem}.rbeast.json").write_text(json.dumps(results))
