"""`run` and `load`, against the command."""

import threading
from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

import bregman_bandits as bb
import numpy as np
import pandas as pd
import polars as pl
import pytest

Sim = Callable[..., CompletedProcess[str]]
Config = dict[str, Any]


def files(folder: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.*") if path.is_file()}


@pytest.mark.parametrize("name", ["bernoulli", "best-arm", "sweep", "replay"])
def test_results_are_those_of_the_command(sim: Sim, root: Path, name: str) -> None:
    path = root / "configs" / f"{name}.toml"
    printed = sim(path, "--runs=3", "--seed=5", "--out=theirs")
    results = bb.run(path, runs=3, seed=5, out="ours")
    assert files("ours") == files("theirs")
    assert printed.stdout.startswith(repr(results))
    loaded = bb.load("theirs")
    assert loaded.figures.keys() == results.figures.keys()
    for key, table in results.tables.items():
        frame = pd.DataFrame(table)
        pd.testing.assert_frame_equal(frame, pd.DataFrame(loaded.tables[key]), check_exact=True)
    saved = pl.read_csv("theirs/summary.csv")
    assert list(results.tables["summary"]["mean"]) == list(saved["mean"])


def test_tables_go_into_polars(config: Config) -> None:
    frame = pl.DataFrame(bb.run(config).tables["runs"])
    assert frame.schema == {"policy": pl.String, "run": pl.Int64, "regret": pl.Float64}
    assert frame.height == 12


def test_a_dict_may_hold_numpy_values_and_writes_nothing(config: Config) -> None:
    arms = {"distribution": np.str_("bernoulli"), "means": np.array([0.7, 0.5, 0.3]), "sd": None}
    other = {"horizon": 2e2, "runs": np.int16(12), "arms": arms, "policy": ("bregman-ucb",)}
    results = bb.run(other, threads=1)
    assert results.manifest == bb.run(config).manifest
    assert repr(bb.run(results.manifest["config"])) == repr(results)
    assert not list(Path().iterdir())


def test_a_folder_is_resumed(config: Config) -> None:
    bb.run(config, runs=5, out="folder")
    resumed = bb.run(config, out="folder")
    assert repr(resumed) == f"Reusing 5 of 12 runs: 5 of Bregman-UCB.\n{bb.run(config)}"


def test_a_file_of_the_users_is_never_replaced(config: Config) -> None:
    Path("summary.csv").write_text("mine")
    for store in (lambda: bb.run(config, out="."), lambda: bb.run(config).save(".")):
        with pytest.raises(bb.InputError, match="summary.csv"):
            store()
    assert Path("summary.csv").read_text() == "mine"


def test_results_outlive_a_failure_to_store_them(config: Config) -> None:
    def index(mean: float) -> float:
        Path("summary.csv").touch()
        return mean

    with pytest.raises(bb.InputError, match="summary.csv") as error:
        bb.run(config, policies=[index], horizon=5, out=".")
    assert len(error.value.results.tables["summary"]["mean"]) == 2


def test_text_that_a_png_cannot_show_is_noted(config: Config) -> None:
    results = bb.run(config, policies=[{"type": "ucb", "label": "漢"}])
    figure = results.figures["regret"]
    figure.save("a.svg")
    for draw in (figure.png, lambda: figure.save("a.pdf"), lambda: results.save("folder")):
        with pytest.warns(bb.Note, match=r"cannot show 漢 \(U\+6F22\)"):
            draw()


def test_a_bad_file_has_the_message_of_the_command(sim: Sim) -> None:
    Path("bad.toml").write_text("horizon = 10\nrnus = 3\n")
    for name in ("bad.toml", "absent.toml"):
        with pytest.raises(bb.InputError) as error:
            bb.run(name)
        assert sim(name).stderr == f"error: {error.value}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"runs": 0}, "^runs: must be from 1"),
        ({"threads": -1}, "threads"),
        ({"threads": 10**6}, "threads"),
        ({"policies": ["ucb", "kl-ubc"]}, r"^policies\[2\].*kl-ucb"),
        ({"policies": [{"type": "ucb", "delta": {1}}]}, r"^policies\[1\].delta: must be a number"),
    ],
)
def test_a_bad_argument_is_named(config: Config, arguments: Config, message: str) -> None:
    with pytest.raises(bb.InputError, match=message):
        bb.run(config, **arguments)


def test_other_threads_go_on_during_a_run_and_progress_can_stop_it(config: Config) -> None:
    shares: list[float] = []
    ticks: list[int] = []
    done = threading.Event()

    def tick() -> None:
        while not done.wait(0.001):
            ticks.append(len(shares))

    def progress(share: float) -> None:
        shares.append(share)
        if share > 0 and len(shares) > 3:
            raise TimeoutError

    thread = threading.Thread(target=tick)
    thread.start()
    try:
        with pytest.raises(TimeoutError):
            bb.run(config | {"engine": "plain"}, horizon=1e9, progress=progress)
    finally:
        done.set()
        thread.join()
    assert shares == sorted(shares)
    assert {1, 2, 3} & set(ticks)
