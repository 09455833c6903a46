import ast
import dataclasses
import inspect
import pickle
import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

import fpmkit

OF_OUTPUTS = {
    "help",
    "output",
    "force",
    "quiet",
    "preview",
    "show",
    "colour_map",
    "no_scale_bar",
    "sharpen",
    "compress",
}


def datasets_of(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(lambda name, item: found.update({name: item[()]} if isinstance(item, h5py.Dataset) else {}))
    return found


def stub_keywords(name):
    stub = ast.parse(Path(fpmkit.__file__).with_name("_jobs.pyi").read_text("utf-8"))
    (function,) = [node for node in stub.body if getattr(node, "name", "") == name]
    assert function.args.kwarg is None
    return {argument.arg for argument in function.args.kwonlyargs}


@pytest.mark.parametrize("name", ["reconstruct", "simulate"])
def test_the_stub_the_signature_and_the_flags_agree(program, name):
    flags = {flag.replace("-", "_") for flag in re.findall(r"^  (?:-\w,)?--([\w-]+)", program(name, "--help"), re.M)}
    assert stub_keywords(name) == flags - OF_OUTPUTS | {"progress"}
    assert stub_keywords(name) == set(inspect.signature(getattr(fpmkit, name)).parameters) - {"source"}
    assert Path(fpmkit.__file__).with_name("py.typed").exists()


def test_a_misspelt_keyword_names_the_nearest(stack):
    for typed, meant in [("iteration", "iterations"), ("NA", "na"), ("profil", "profile"), ("leaveout", "leave_out")]:
        with pytest.raises(TypeError, match=f"did you mean '{meant}'"):
            fpmkit.reconstruct(stack, **{typed: None})
    with pytest.raises(TypeError, match="did you mean 'photons'"):
        fpmkit.simulate(photon=3)


@pytest.mark.parametrize(
    ("keyword", "value", "stored"),
    [
        ("defocus", -2e-5, "-20"),
        ("defocus", "0.02 mm", "20"),
        ("defocus", "20", "20"),
        ("memory", 3 * 2**30, "3072M"),
        ("memory", "2G", "2048M"),
        ("roi", np.array([4, 2, 32, 36]), "4,2,32,36"),
        ("leave_out", range(2), "0,1"),
        ("leave_out", [], "none"),
        ("flatten", np.False_, "off"),
        ("iterations", 3.0, "3"),
        ("update", "EPRY", "epry"),
    ],
)
def test_an_option_takes_python_values(solve, stack, keyword, value, stored):
    assert solve(stack, **{keyword: value}).settings[keyword.replace("_", "-")] == stored


def test_si_numbers_and_text_with_units_mean_the_same(solve, stack, result):
    si = solve(stack, wavelength=5.2e-7, pixel=6.4e-6, slide=(1e-3, 1.5), exposures=np.linspace(0.010, 0.034, 25))
    typed = solve(
        stack, wavelength="520 nm", pixel="6.4µm", slide="1mm 1.5", exposures=[f"{t}ms" for t in range(10, 35)]
    )
    assert si.wavelength == 5.2e-7
    np.testing.assert_allclose(si.phase, typed.phase, atol=1e-4)
    assert not np.allclose(si.illumination_na, result.illumination_na)


def test_a_simulation_takes_si_numbers_and_is_that_of_the_flags(program, tmp_path):
    flags = "--size 16 24 --leds 3 --shift 1 -0.5 --rotation 90 --height-error 2 --defocus 30 --no-noise --device cpu"
    program("simulate", "-o", tmp_path / "a.h5", *flags.split(), "--seed", str(2**64 - 1), "--wavelength", "0.5um")
    simulation = fpmkit.simulate(
        size=(16, 24), leds=3, shift=(1e-3, "-500um"), rotation=np.pi / 2, height_error=0.02, defocus=3e-5,
        no_noise=True, device="cpu", seed=2**64 - 1, wavelength=5e-7,
    )  # fmt: skip
    with h5py.File(tmp_path / "a.h5") as file:
        assert_array_equal(simulation.frames, file["ptychogram"])
        assert_array_equal(simulation.setup["leds"][:, :2], file["encoder"])
        for name in ("amplitude", "phase", "pixel_size", "illumination_na", "brightness", "zernike", "defocus"):
            assert_array_equal(getattr(simulation.truth, name), file["truth"][name])
    pickle.loads(pickle.dumps(simulation)).save(tmp_path / "b.h5")
    assert_equal(datasets_of(tmp_path / "b.h5"), datasets_of(tmp_path / "a.h5"))


def test_a_simulation_saves_the_frames_that_it_has(simulation, tmp_path):
    dataclasses.replace(simulation, frames=simulation.frames // 2).save(tmp_path / "dim.h5")
    assert_array_equal(datasets_of(tmp_path / "dim.h5")["ptychogram"], simulation.frames // 2)
    with pytest.raises(fpmkit.Error, match="number and size"):
        dataclasses.replace(simulation, frames=simulation.frames[1:]).save(tmp_path / "short.h5")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"iterations": 2.5}, "iterations cannot be"),
        ({"defocus": 20}, "defocus cannot be"),
        ({"pitch": 4}, "pitch cannot be"),
        ({"wavelength": float("nan")}, "wavelength cannot be"),
        ({"leds": np.zeros((2, 25))}, r"leds holds float64 in the shape \(2, 25\)"),
        ({"leds": np.full((25, 3), np.nan)}, "LED list"),
    ],
)
def test_a_bad_value_is_named(solve, stack, keywords, message):
    with pytest.raises(fpmkit.Error, match=message):
        solve(stack, **keywords)


def test_all_that_is_missing_is_named_at_once(simulation):
    with pytest.raises(fpmkit.IncompleteSetup) as caught:
        fpmkit.reconstruct(simulation.frames, leds=simulation.setup["leds"], pixel=6.5e-6, na=0.1)
    assert set(pickle.loads(pickle.dumps(caught.value)).missing) == {"wavelength", "magnification"}


def test_a_name_that_is_not_utf8_reaches_the_message():
    with pytest.raises(fpmkit.Error, match="caf\udce9.h5"):
        fpmkit.reconstruct("caf\udce9.h5")
