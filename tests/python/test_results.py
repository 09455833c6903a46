import gc
import html
import json
import pickle
import subprocess
import sys

import h5py
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal, assert_equal

import fpmkit


def test_a_result_is_that_of_the_command_line(program, stack, result, tmp_path):
    program("reconstruct", stack, "-o", tmp_path / "r.h5", "--calibrate=off", "--iterations=2", "--device=cpu")
    with h5py.File(tmp_path / "r.h5") as file:
        names = "amplitude phase pixel_size illumination_na synthetic_na residual_per_led residual_per_sweep pupils"
        for name in names.split():
            assert_array_equal(getattr(result, name), file[name][()], strict=True)
        assert_array_equal(result.tile_centres, file["tiles/centre"])


def test_loading_and_pickling_keep_everything(result, tmp_path):
    result.save(tmp_path / "r.h5")
    names = {name for name in dir(fpmkit.load(tmp_path / "r.h5")) if name[0] != "_"} - {"channels", "save"}
    assert {"amplitude", "settings", "pupils"} <= names
    for copy in (fpmkit.load(tmp_path / "r.h5"), pickle.loads(pickle.dumps(result))):
        for name in names:
            assert_equal(getattr(copy, name), getattr(result, name), name)


def test_a_file_is_taken_to_its_result_without_the_slow_imports(stack, result, tmp_path):
    script = """
import sys
before = set(sys.modules)
import fpmkit
fpmkit.reconstruct(sys.argv[1], calibrate=False, iterations=2, device="cpu").save(sys.argv[2])
assert not {"numpy", "dataclasses", "inspect", "typing", "pathlib", "re"} & (set(sys.modules) - before)
"""
    subprocess.run([sys.executable, "-c", script, stack, tmp_path / "r.h5"], check=True)
    assert_array_equal(fpmkit.load(tmp_path / "r.h5").phase, result.phase)


def test_attributes_are_fixed_and_every_public_name_exists(result):
    with pytest.raises(AttributeError, match="phase"):
        result.phase = result.amplitude
    assert not hasattr(result, "phases") and not hasattr(fpmkit, "Results")
    assert [getattr(fpmkit, name).__name__ for name in fpmkit.__all__] == fpmkit.__all__
    assert pickle.loads(pickle.dumps(result.channels[0])).na == result.na


def test_the_pictures_are_the_results_own_memory_and_outlive_it(solve, stack, result, tmp_path):
    edited = solve(stack)
    phase = edited.phase
    phase += 1
    edited.save(tmp_path / "r.h5")
    del edited
    gc.collect()
    assert_array_equal(fpmkit.load(tmp_path / "r.h5").phase, result.phase + 1)
    assert_array_equal(phase, result.phase + 1)


def test_every_format_is_written_as_export_writes_it(program, result, tmp_path):
    result.save(tmp_path / "r.h5")
    result.save(tmp_path / "r.png", show="phase", colour_map="ocean", scale_bar=False, sharpen=True)
    flags = ["--show=phase", "--colour-map=ocean", "--no-scale-bar", "--sharpen"]
    program("export", tmp_path / "r.h5", "-o", tmp_path / "exported.png", *flags)
    assert (tmp_path / "r.png").read_bytes() == (tmp_path / "exported.png").read_bytes()

    for name in ("r.ome.tif", "r.ome.zarr", "r.html"):
        result.save(tmp_path / name)
    assert_array_equal(tifffile.imread(tmp_path / "r.ome.tif"), [result.amplitude, result.phase])
    assert (tmp_path / "r.ome.zarr/.zattrs").exists()
    assert "stäck <1>.h5" in html.unescape((tmp_path / "r.html").read_text("utf-8"))


def test_saving_replaces_a_file_only_by_force_and_an_input_never(solve, stack, tmp_path, monkeypatch):
    monkeypatch.chdir(stack.parent)
    result = pickle.loads(pickle.dumps(solve(stack.name)))
    monkeypatch.chdir(tmp_path)
    before = stack.read_bytes()
    with pytest.raises(fpmkit.Error, match="input"):
        result.save(stack, force=True)
    assert stack.read_bytes() == before

    (tmp_path / "r.h5").write_text("mine")
    with pytest.raises(fpmkit.Error, match="force"):
        result.save("r.h5")
    result.save("r.h5", force=True)
    assert fpmkit.load("r.h5").pixel_size == result.pixel_size


def test_inspect_gives_the_commands_report(program, stack, simulation):
    expected = json.loads(program("inspect", stack, "--json", "--device=cpu"))
    for source in (stack, simulation):
        report = fpmkit.inspect(source, device="cpu")
        assert report["can_work"] and report["geometry"] == expected["geometry"]


def test_a_calibration_serves_as_a_profile_pickled_or_saved(solve, tmp_path):
    simulation = fpmkit.simulate(size=(64, 64), leds=5, phantom="tissue", shift=(6e-4, -4e-4), device="cpu")
    calibration = pickle.loads(pickle.dumps(fpmkit.calibrate(simulation, device="cpu")))
    assert calibration.notes
    np.testing.assert_allclose(calibration.pose.shift, (6e-4, -4e-4), atol=1.5e-4)

    result = solve(simulation, profile=calibration)
    np.testing.assert_allclose(result.illumination_na, simulation.truth.illumination_na, atol=3e-3)
    calibration.save(tmp_path / "scope.toml")
    assert_array_equal(solve(simulation.frames, profile=tmp_path / "scope.toml").phase, result.phase)
