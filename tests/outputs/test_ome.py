"""OME-TIFF, OME-Zarr and HDF5, as other people's clients read them."""

import h5py
import numpy as np
import ome_types
import pytest
import tifffile
from ome_zarr.io import parse_url
from ome_zarr.reader import Reader
from ome_zarr_models import open_ome_zarr


def assert_is_pyramid_of(levels, planes):
    np.testing.assert_array_equal(levels[0], planes)
    for level in levels[1:]:
        even = np.pad(planes, [(0, 0), (0, planes.shape[1] % 2), (0, planes.shape[2] % 2)], mode="edge")
        planes = sum(even[:, row::2, column::2] for row in (0, 1) for column in (0, 1)) / 4
        np.testing.assert_allclose(level, planes, atol=1e-4)
    assert all(level.dtype == np.float32 for level in levels)
    assert 256 < max(planes.shape) <= 512


def read_zarr(path):
    (image,) = Reader(parse_url(path))()
    return image


@pytest.mark.parametrize("flags", [[], ["--compress"]])
def test_tiff_holds_the_pixels_as_a_tiled_pyramid(fpmkit, result, tmp_path, flags):
    fpmkit("export", result.path, "-o", tmp_path / "é <1>.ome.tif", *flags)
    with tifffile.TiffFile(tmp_path / "é <1>.ome.tif") as file:
        (series,) = file.series
        assert (series.kind, series.axes, file.is_bigtiff) == ("ome", "CYX", False)
        assert_is_pyramid_of([level.asarray() for level in series.levels], result.planes)
        assert len(file.pages) == len(result.planes), "reduced levels belong in SubIFDs"
        page = file.pages.first
        assert page.tile == (512, 512)
        assert page.compression == (8 if flags else 1)
        assert page.get_resolution("micrometer") == pytest.approx([1 / result.pixel_um] * 2)


def test_tiff_metadata_is_valid_and_true(fpmkit, result, tmp_path):
    fpmkit("export", result.path, "-o", tmp_path / "out.TIFF")
    ome = ome_types.from_tiff(tmp_path / "out.TIFF", validate=True)
    (image,) = ome.images
    pixels = image.pixels
    assert image.name == result.name
    assert (pixels.size_c, pixels.size_y, pixels.size_x) == result.planes.shape
    assert (pixels.physical_size_y, pixels.physical_size_x) == pytest.approx([result.pixel_um] * 2, rel=1e-12)
    assert pixels.physical_size_x_unit.value == pixels.physical_size_y_unit.value == "µm"
    assert [channel.name for channel in pixels.channels] == result.plane_names
    assert pixels.channels[0].color.as_named() == ("white" if len(result.planes) == 2 else "red")
    assert ome.structured_annotations.map_annotations[0].value["iterations"] == "2"


@pytest.mark.parametrize("flags", [[], ["--compress"]])
def test_zarr_holds_the_pixels_and_their_scale(fpmkit, result, tmp_path, flags):
    fpmkit("export", result.path, "-o", tmp_path / "é & 1.ome.zarr", *flags)
    image = read_zarr(tmp_path / "é & 1.ome.zarr")
    assert_is_pyramid_of([np.asarray(level) for level in image.data], result.planes)
    assert image.metadata["channel_names"] == result.plane_names
    assert [axis.get("unit") for axis in image.metadata["axes"]] == [None, "micrometer", "micrometer"]
    for level, (scale, translation) in enumerate(image.metadata["coordinateTransformations"]):
        merged_um = np.arange(2**level) * result.pixel_um
        assert scale["scale"] == pytest.approx([1] + [2**level * result.pixel_um] * 2)
        assert translation["translation"] == pytest.approx([0] + [merged_um.mean()] * 2)
    validated = open_ome_zarr(str(tmp_path / "é & 1.ome.zarr"), version="0.4")
    assert validated.attributes.multiscales[0].name == result.name


def test_hdf5_keeps_the_fixed_names(fpmkit, result, tmp_path):
    fpmkit("export", result.path, "-o", tmp_path / "copy.h5")
    with h5py.File(tmp_path / "copy.h5") as file:
        np.testing.assert_array_equal(file["amplitude"], result.amplitude, strict=True)
        np.testing.assert_array_equal(file["phase"], result.phase, strict=True)
        assert file["pixel_size"][()] * 1e6 == pytest.approx(result.pixel_um)
        assert file["illumination_na"].shape == (25, 2)
        report = file["channels/blue"] if result.phase.ndim == 3 else file
        assert report.attrs["input_name"] == result.name
        assert report["pupils"].dtype == np.complex64


def test_reconstruct_writes_the_same_pixels_in_every_format(solve, tmp_path):
    with h5py.File(solve(tmp_path / "a.h5")) as file:
        planes, pixel_m = np.stack([file["amplitude"], file["phase"]]), file["pixel_size"][()]
    np.testing.assert_array_equal(tifffile.imread(solve(tmp_path / "a.ome.tif")), planes)
    np.testing.assert_array_equal(read_zarr(solve(tmp_path / "a.zarr")).data[0], planes)
    (image,) = ome_types.from_tiff(tmp_path / "a.ome.tif", validate=True).images
    assert image.pixels.physical_size_x == pytest.approx(pixel_m * 1e6)
    assert image.name == solve.input_name
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.h5", "a.ome.tif", "a.zarr"]


def test_reconstruct_writes_colour(fpmkit, solve, tmp_path):
    for name, wavelength in (("green.h5", 500), ("blue.h5", 460)):
        fpmkit("simulate", "-o", tmp_path / name, "--size", 40, 48, "--leds", 5, "--wavelength", wavelength)
    others = tmp_path / "green.h5", tmp_path / "blue.h5"
    with h5py.File(solve(tmp_path / "a.h5", *others)) as file:
        planes = np.concatenate([file["amplitude"], file["phase"]])
        assert file["channels/blue/optics/wavelength"][()] == pytest.approx(460e-9)
    direct = tifffile.imread(solve(tmp_path / "a.tif", *others, "--preview", tmp_path / "a.png"))
    np.testing.assert_allclose(direct, planes, atol=1e-4)
    assert len(planes) == 6


def test_a_name_that_is_not_text_leaves_the_metadata_valid(fpmkit, make_result, tmp_path):
    made = make_result(np.ones((1, 1)), np.full((1, 1), np.nan), name=b"caf\xe9 \x01\x1b bell")
    for name in ("a.tif", "a.zarr"):
        fpmkit("export", made.path, "-o", tmp_path / name)
    assert ome_types.from_tiff(tmp_path / "a.tif", validate=True).images[0].name.split() == ["caf", "bell"]
    np.testing.assert_array_equal(read_zarr(tmp_path / "a.zarr").data[0], [[[1]], [[np.nan]]])
