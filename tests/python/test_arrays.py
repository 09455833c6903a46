import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fpmkit


def test_a_simulation_gives_the_result_of_its_file(simulation, solve, result):
    assert_array_equal(solve(simulation).phase, result.phase)


@pytest.mark.parametrize("seed", range(12))
def test_any_type_and_layout_gives_the_same_result(simulation, solve, result, seed):
    random = np.random.default_rng(seed)
    dtype = np.dtype(["<u2", ">u2", "<i4", ">u4", "<i8", "<f4", ">f4", "<f8"][seed % 8])
    axes, steps = random.permutation(3), random.choice([-2, -1, 1, 3], 3)
    shape = (np.array(simulation.frames.shape) * abs(steps))[axes]
    misaligned = np.zeros(shape.prod() * dtype.itemsize + 1, np.uint8)[1:].view(dtype)
    frames = misaligned.reshape(shape).transpose(np.argsort(axes))[tuple(slice(None, None, step) for step in steps)]
    frames[...] = simulation.frames
    assert_array_equal(solve(frames, **simulation.setup).amplitude, result.amplitude)


def test_bytes_are_read_as_their_values(simulation, solve):
    frames = (simulation.frames // 200).astype(np.uint8)[:, :, ::-1].copy()[:, :, ::-1]
    wide = solve(frames.astype(np.uint16), **simulation.setup)
    assert_array_equal(solve(frames, **simulation.setup).phase, wide.phase)


def test_a_read_only_memmap_and_a_list_of_frames(simulation, solve, result, tmp_path):
    np.save(tmp_path / "frames.npy", simulation.frames)
    for frames in (np.load(tmp_path / "frames.npy", mmap_mode="r"), list(simulation.frames)):
        assert_array_equal(solve(frames, **simulation.setup).phase, result.phase)


def test_an_array_is_not_copied():
    # As a copy, this view would take 13 GB.
    script = """
import resource, numpy as np, fpmkit
simulation = fpmkit.simulate(size=(8, 64), leds=5, device="cpu")
frames = np.broadcast_to(simulation.frames[:, :1, :1].astype(float), (25, 8192, 8192))
resource.setrlimit(resource.RLIMIT_DATA, (6 << 30, 6 << 30))
result = fpmkit.reconstruct(
    frames, **simulation.setup, roi=(4096, 4096, 32, 32), upsample=2, calibrate=False, denoise=False, iterations=1,
    device="cpu")
assert result.phase.shape == (64, 64)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_leds_may_take_their_height_from_a_keyword_or_a_board(simulation, solve, result):
    setup = simulation.setup | {"leds": simulation.setup["leds"][:, :2], "height": 0.065}
    assert_array_equal(solve(simulation.frames, **setup).phase, result.phase)
    board = solve(simulation, board=(5, 5), pitch=4e-3, height="6.5 cm", order="rows")
    np.testing.assert_allclose(board.illumination_na, result.illumination_na, atol=1e-12)


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        (np.zeros((40, 48)), r"shape \(40, 48\)"),
        (np.zeros((25, 40, 48, 4)), "axis of 3"),
        (np.zeros((25, 40, 48), complex), "complex128"),
        (np.zeros((25, 40, 48), np.float16), "float16"),
        (np.zeros((25, 0, 48)), "the array"),
        (np.zeros((24, 40, 48)), "24 frames.*25 LEDs"),
        (np.broadcast_to(np.uint8(0), (2**32 + 25, 40, 48)), "limit"),
        ([np.zeros((40, 48))] * 24 + [np.zeros((4, 4))], "differ in size"),
        (["stack.h5", np.zeros((25, 40, 48))], "mixes"),
        (None, "shape"),
    ],
)
def test_an_unusable_array_is_refused(simulation, solve, frames, message):
    with pytest.raises(fpmkit.Error, match=message):
        solve(frames, **simulation.setup)


def test_colour_has_a_leading_axis_however_it_is_given(solve, tmp_path):
    wavelengths = (630e-9, 532e-9, 470e-9)
    colours = [fpmkit.simulate(size=(40, 48), leds=5, wavelength=each, device="cpu") for each in wavelengths]
    stacks, setup = [each.frames for each in colours], colours[0].setup | {"wavelength": wavelengths}
    result = solve(stacks, **setup)
    assert result.amplitude.shape[0] == 3 and result.amplitude.shape == result.phase.shape
    assert [channel.wavelength for channel in result.channels] == list(wavelengths)
    assert result.wavelength == wavelengths[1]
    for frames in (np.stack(stacks), np.stack(stacks, axis=-1)):
        assert_array_equal(solve(frames, **setup).amplitude, result.amplitude)

    result.save(tmp_path / "colour.h5")
    assert_array_equal(fpmkit.load(tmp_path / "colour.h5").phase, result.phase)


def test_a_fourth_column_gives_leds_their_shared_frames(solve, tmp_path):
    simulation = fpmkit.simulate(size=(40, 48), leds=7, multiplex=4, device="cpu")
    frame_of_led = simulation.setup["leds"][:, 3]
    assert len(frame_of_led) == 49 and len(simulation.frames) == frame_of_led.max() + 1 < 49
    simulation.save(tmp_path / "stack.h5")
    assert_array_equal(solve(simulation).phase, solve(tmp_path / "stack.h5").phase)
