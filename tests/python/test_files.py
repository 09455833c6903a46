"""Frames that other programs saved."""

import h5py
import numpy as np
import pytest
import tifffile
from PIL import Image

import fpmkit

SETUP = {"wavelength": "532", "pixel": "6.5", "magnification": "4", "pitch": "4", "height": "70"}
SETUP |= {"board": "2x3", "order": "rows"}
FRAMES = np.random.default_rng(1).integers(0, 256, (6, 21, 35), np.uint8)


@pytest.fixture
def imported(program, tmp_path):
    def run(path):
        program("import", path, "-fo", tmp_path / "imported.h5", *(f"--{key}={text}" for key, text in SETUP.items()))
        with h5py.File(tmp_path / "imported.h5") as file:
            return file["ptychogram"][()], file.attrs["saturation"]

    return run


@pytest.mark.parametrize(
    ("bits", "style"), [(10, {}), (12, {"byteorder": ">", "rowsperstrip": 4}), (14, {"compression": "zlib"})]
)
def test_packed_tiffs_give_their_values_and_their_clipping_level(imported, tmp_path, bits, style):
    values = np.random.default_rng(bits).integers(0, 1 << bits, FRAMES.shape)
    digits = values[..., None] >> np.arange(bits)[::-1] & 1
    tifffile.imwrite(tmp_path / "a.tif", np.packbits(digits.reshape(6, 21, -1), axis=-1), metadata=None, **style)
    with tifffile.TiffFile(tmp_path / "a.tif", mode="r+") as file:
        for page in file.pages:
            page.tags["ImageWidth"].overwrite(35)
            page.tags["BitsPerSample"].overwrite(bits)
    frames, saturation = imported(tmp_path / "a.tif")
    np.testing.assert_array_equal(frames, values)
    assert saturation == (1 << bits) - 1


def test_a_tiffs_palette_is_ignored_only_if_it_serves_the_display(imported, tmp_path):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, FRAMES, imagej=True, colormap=np.arange(768, dtype=np.uint16).reshape(3, 256) * 80)
    np.testing.assert_array_equal(imported(path)[0], FRAMES)
    first, *rest = (Image.fromarray(frame).convert("P") for frame in FRAMES)
    first.save(path, save_all=True, append_images=rest)
    np.testing.assert_array_equal(imported(path)[0], FRAMES)
    first.convert("RGB").quantize().save(path)
    with pytest.raises(fpmkit.Error, match="indices into a palette"):
        fpmkit.inspect(path, **SETUP)


@pytest.mark.parametrize("extension", ["png", "bmp"])
def test_false_colours_are_refused_and_tints_ignored(imported, tmp_path, extension):
    def save(name, colours):
        (tmp_path / name).mkdir()
        for number, frame in enumerate(FRAMES):
            image = Image.fromarray(frame)
            image.putpalette(np.stack(colours, axis=1).astype(np.uint8).tobytes())
            image.save(tmp_path / name / f"{number}.{extension}")
        return tmp_path / name

    ramp = np.arange(256)
    np.testing.assert_array_equal(imported(save("red", [ramp, 0 * ramp, 0 * ramp]))[0], FRAMES)
    np.testing.assert_array_equal(imported(save("inverted", [255 - ramp] * 3))[0], 255 - FRAMES)
    with pytest.raises(fpmkit.Error, match="indices into a palette"):
        fpmkit.inspect(save("false", [ramp, 255 - ramp, ramp // 2]), **SETUP)


def test_another_programs_names_do_no_harm(imported, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["scan/rgb"], file["wavelength"], file["orientation"] = np.stack([0 * FRAMES, FRAMES, ~FRAMES], -1), "G", 1
    np.testing.assert_array_equal(imported(tmp_path / "a.h5")[0], FRAMES)


def test_the_reason_is_given_if_no_frames_can_be_read(result, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["author"], file["images"] = "Zoë", h5py.ExternalLink("b.h5", "images")
    result.save(tmp_path / "result.h5")
    for name, cause in (("a.h5", "`images` leads to another file"), ("result.h5", "it is a result")):
        with pytest.raises(fpmkit.Error, match=cause):
            fpmkit.inspect(tmp_path / name, **SETUP)
