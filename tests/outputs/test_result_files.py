"""Results that another program has changed, or that another release wrote."""

import gzip
from pathlib import Path

import h5py
import numpy as np
import pytest
import tifffile


def test_a_result_that_was_compressed_afterwards_opens(fpmkit, make_result, tmp_path):
    values = np.random.default_rng(3).random((3, 30, 600))
    made = make_result(values, -values, compression="gzip", dtype=">f8")
    fpmkit("export", made.path, "-o", tmp_path / "a.tif")
    np.testing.assert_array_equal(tifffile.imread(tmp_path / "a.tif"), np.concatenate([made.amplitude, made.phase]))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("phase", None, "`/phase` is missing"),
        ("tiles", None, "`/tiles` is missing"),
        ("phase", np.zeros((4, 5), "f"), "differ in shape"),
        ("amplitude", np.zeros((2, 4, 4), "f"), "(2, 4, 4)"),
        ("pixel_size", 0.0, "above 0"),
        ("pixel_size", "small", "`/pixel_size`"),
        ("residual_per_led", np.zeros(24), "`/residual_per_led` has shape (24,)"),
        ("tiles/centre", np.zeros((9, 9, 2)), "`/tiles/centre`"),
        ("pupils", np.zeros((1, 1, 1, 9), "F"), "not square"),
        ("raw_frame", (1 << 20, 1 << 20), "more than the file can hold"),
        ("amplitude", h5py.ExternalLink("other.h5", "amplitude"), "external link"),
        ("optics", h5py.ExternalLink("other.h5", "optics"), "not followed"),
    ],
)
def test_a_broken_result_is_refused_by_its_field(fpmkit, make_result, tmp_path, name, value, cause):
    made = make_result(np.ones((4, 4)), np.ones((4, 4)))
    made.path.with_name("other.h5").write_bytes(made.path.read_bytes())
    with h5py.File(made.path, "r+") as file:
        del file[name]
        if isinstance(value, tuple):
            file.create_dataset(name, value, "f", chunks=(64, 64))
        elif value is not None:
            file[name] = value
    message = fpmkit("export", made.path, "-o", tmp_path / "a.html", status=1)
    assert str(made.path) in message
    assert cause in message
    assert list(tmp_path.iterdir()) == []


def test_a_result_without_the_optional_names_gets_a_report(fpmkit, make_result, tmp_path):
    made = make_result(np.ones((4, 4)), np.ones((4, 4)))
    with h5py.File(made.path, "r+") as file:
        del file["raw_frame"], file["stated_illumination_na"], file.attrs["input_name"]
        del file["settings"].attrs["memory"]
    fpmkit("export", made.path, "-o", tmp_path / "a.html")
    assert 'alt="Amplitude"' in (tmp_path / "a.html").read_text()


def test_a_newer_format_is_refused(fpmkit, make_result, tmp_path):
    made = make_result(np.ones((4, 4)), np.ones((4, 4)))
    with h5py.File(made.path, "r+") as file:
        file.attrs["format_version"] = 2
    assert "newer fpmkit" in fpmkit("export", made.path, "-o", tmp_path / "a.png", status=1)


def test_a_result_of_the_first_release_opens_with_all_its_values(fpmkit, tmp_path):
    """Users keep such files, so this one is never written again."""
    old = tmp_path / "old.h5"
    old.write_bytes(gzip.decompress(Path(__file__).with_name("result_version_1.h5.gz").read_bytes()))
    fpmkit("export", old, "-o", tmp_path / "new.h5")
    with h5py.File(old) as before, h5py.File(tmp_path / "new.h5") as after:
        names = []
        before.visit(names.append)
        for name in names:
            if isinstance(before[name], h5py.Dataset):
                np.testing.assert_array_equal(after[name], before[name], name)
                assert dict(after[name].attrs) == dict(before[name].attrs)
