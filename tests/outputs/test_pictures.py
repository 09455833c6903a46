"""The PNG and the HTML report."""

import base64
import io

import h5py
import lxml.html
import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def picture(fpmkit, tmp_path):
    def draw(made, *flags):
        fpmkit("export", made.path, "-o", tmp_path / "a.png", "--force", *flags)
        with Image.open(tmp_path / "a.png") as image:
            assert image.info["dpi"] == pytest.approx([25400 / made.pixel_um] * 2, rel=1e-6)
            return np.asarray(image).astype(int)

    return draw


def test_png_shows_every_pixel_of_the_amplitude_or_the_phase(picture, make_result):
    random = np.random.default_rng(2)
    made = make_result(random.uniform(10, 50, (700, 900)), random.uniform(-9, 3, (700, 900)))
    for quantity, values in (("amplitude", made.amplitude), ("phase", made.phase)):
        low, high = np.quantile(values, [0.003, 0.997])
        expected = 255 * np.clip((values - low) / (high - low), 0, 1)
        np.testing.assert_allclose(picture(made, "--show", quantity, "--no-scale-bar"), expected, atol=1.5)


def test_png_scale_bar_is_true_to_scale(picture, make_result):
    made = make_result(np.ones((600, 1200)), np.zeros((600, 1200)))
    white = picture(made) == 255
    # A quarter of the width is 122 µm, so the bar is of 100.
    assert white.sum(axis=1).max() == round(100 / made.pixel_um)
    assert not white[:500].any()


def test_png_colours_are_those_of_the_light(picture, make_result):
    transmission = np.ones((3, 40, 40))
    transmission[:, 20:] = np.reshape([0.8, 0.2, 0.5], (3, 1, 1))
    shown = picture(make_result(30 * np.sqrt(transmission), 0 * transmission), "--no-scale-bar")
    np.testing.assert_allclose(shown, np.moveaxis(255 * (1.055 * transmission ** (1 / 2.4) - 0.055), 0, 2), atol=1)


def test_png_is_sharpened_without_seams_between_its_strips(picture, make_result):
    wave = np.sin(np.arange(320) * np.pi / 8)[:, None] * np.ones(4096)
    made = make_result(wave, wave)
    plain, sharp = picture(made, "--no-scale-bar")[:, 0], picture(made, "--no-scale-bar", "--sharpen")[:, 0]
    assert np.abs(np.diff(sharp)).max() > 1.05 * np.abs(np.diff(plain)).max()
    np.testing.assert_allclose(sharp[16:-32], sharp[32:-16], atol=1)


def test_report_is_one_file_and_keeps_text_as_text(fpmkit, result, tmp_path):
    fpmkit("export", result.path, "-o", tmp_path / "report.html")
    page = lxml.html.parse(tmp_path / "report.html").getroot()
    assert page.findtext(".//title") == page.findtext(".//h1") == result.name
    assert page.xpath("//script | //link | //*[@href] | //h1/*") == []
    for image in page.iter("img"):
        kind, data = image.get("src").split(",")
        assert kind == "data:image/png;base64"
        Image.open(io.BytesIO(base64.b64decode(data, validate=True))).load()

    channels = len(result.planes) // 2
    assert {"Raw frame", "Amplitude", "Phase"} < set(page.xpath("//img/@alt"))
    assert len(page.xpath("//img[@alt='Pupil']")) == channels
    assert len(page.xpath("//svg[@aria-label='LED map']//title")) == 25 * channels
    with h5py.File(result.path) as file:
        sweeps = [f"sweep {i + 1}: {value:.4g}" for i, value in enumerate(file["residual_per_sweep"])]
    assert page.xpath("//svg[@aria-label='Convergence']//title/text()") == sweeps * channels
    assert page.xpath("//tr[th='iterations']/td/text()")[0] == "2"
