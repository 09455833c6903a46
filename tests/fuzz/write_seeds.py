"""Writes sound inputs for each fuzz target into a folder of its name, below the folder given."""

import io
import struct
import sys
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

PROFILE = """format_version = 1
[setup]
wavelength = "532nm"
board = "grid 3x3"
"""
SETUPS = [
    "wavelength 630nm, 532nm, 475nm\npixel 6,5 µm\nmagnification 4x\nna 0.1\nboard grid 3x4\npitch 4mm\nheight 7cm\n",
    "board disc 7\norder columns snake from bottom right\nslide 1mm 1.52\nvalues amplitude\nbayer rggb\n",
    "board rings 1,8,12\norder spiral up left inward clockwise\nexposures 2ms, 20ms\nsaturation 4095\n",
]
LED_LISTS = [
    "x (mm),y (mm),z (mm),frame,exposure (ms)\n0,0,70,1,2\n4,0,70,2,20\n0,-4,69,2,20\n",
    'My board\n\n"na_x";"na_y"\r\n0,0;0,0\r\n0,1;-0,05\r\n',
    '{"led_position_list_cartesian": {"0": [0, 0, 65], "1": [4, 0, 65]}}-==-',
    '{"led_position_list_na": {"0": [0, 0], "1": [0.1, 0]}}',
]
NAMES = ["test (1).tif\ntest (2).tif\ntest (10).tif\n", "r-1_c0.png\nr0_c0.png\nr0_c1.png\n'225.000_7.ome.TIF'\n"]
LAYOUT = """ptychogram 4 16 16 = 1 5 3
encoder 4 2 = 0 0 0.004 0 0 0.004 0.004 0.004
zled = 0.07
wavelength 1 = 5e-7
dxd 1 1 = 6.5e-6
magnification = 4
"""
EXTRAS = [
    "NA = 0.1\norientation = 5\nsaturation = 4\nnoise_before_cleaning = 1\npixel_mask = 6\n",
    "dark_frame 16 16 = 1\nflat_frame 2 16 16 = 9\nexposure_times 4 = 1 2\n",
    "led_positions 5 3 = 0 0.004 0.07 0.004 0 0.07\nled_frames 5 = 0 1 2 3 3\n",
    "".join(f"{colour}/{line}\n" for colour in ("red", "blue") for line in ["", *LAYOUT.splitlines()]),
]
FRAMES = (np.arange(4 * 16 * 16) % 251).astype(np.uint16).reshape(4, 16, 16)


def mat_element(kind: int, payload: bytes) -> bytes:
    return struct.pack("<II", kind, len(payload)) + payload + bytes(-len(payload) % 8)


def mat_matrix(name: str, value: object) -> bytes:
    if isinstance(value, dict):
        fields = mat_element(5, struct.pack("<i", 32)) + mat_element(
            1, b"".join(k.encode().ljust(32, b"\0") for k in value)
        )
        kind, shape, body = 2, (1, 1), fields + b"".join(mat_matrix("", member) for member in value.values())
    else:
        array = np.atleast_2d(value)
        stored = (
            mat_element(4, array.tobytes("F")) if array.ndim == 3 else mat_element(9, array.astype(float).tobytes("F"))
        )
        kind, shape, body = 6, array.shape, stored
    head = mat_element(6, struct.pack("<II", kind, 0)) + mat_element(5, np.int32(shape).tobytes())
    return mat_element(14, head + mat_element(1, name.encode()) + body)


def mat_files() -> list[bytes]:
    directions = [[0, 0], [0.1, 0], [0, 0.1], [0.1, 0.1]]
    metadata = {
        "objective": {"na": 0.1, "mag": 4},
        "camera": {"pixel_size_um": 6.5},
        "illumination": {"wavelength_um": 0.5, "z_distance_mm": 70},
        "source_list": {"na_design": directions},
    }
    layouts = [
        {"data": FRAMES.T, "metadata": metadata},
        {"imlow_HDR": FRAMES.T, "wlength": 5e-7, "xint": 1, "theta": 2},
        {"I_low": FRAMES.T, "na_calib": directions, "na_cal": 0.1, "mag": 4, "dpix_c": 6.5},
    ]
    header = b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM"
    bodies = [[mat_matrix(name, value) for name, value in layout.items()] for layout in layouts]
    packed = [struct.pack("<II", 15, len(data)) + data for data in map(zlib.compress, bodies[0])]
    return [header + b"".join(body) for body in [*bodies, packed]]


def images() -> list[bytes]:
    files = []
    exposure = [(51123, "s", 0, '{"Exposure-ms": 20}', False)]
    for options in (
        {"imagej": True},
        {"compression": "zlib", "tile": (16, 16)},
        {"bigtiff": True, "extratags": exposure},
    ):
        files.append(io.BytesIO())
        tifffile.imwrite(files[-1], FRAMES, photometric="minisblack", **options)
    for kind, mode in (("png", "L"), ("png", "RGB"), ("bmp", "P"), ("bmp", "RGB"), ("tiff", "RGB"), ("tiff", "F")):
        files.append(io.BytesIO())
        Image.fromarray(FRAMES[0].astype(np.uint8)).convert(mode).save(files[-1], kind)
    return [file.getvalue() for file in files]


def main() -> None:
    root = Path(__file__).parents[2]
    profiles = [path.read_text() for path in (root / "datasets/profiles").glob("*.toml")]
    documented = (root / "docs/calibration.md").read_text().split("```toml\n")[1:]
    seeds = {
        "profile": [PROFILE, *profiles, *(block.split("```")[0] for block in documented)],
        "setup": SETUPS,
        "leds": LED_LISTS,
        "names": NAMES,
        "file": images() + mat_files(),
        "layout": [LAYOUT + extra for extra in EXTRAS],
    }
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(seed if isinstance(seed, bytes) else seed.encode())


if __name__ == "__main__":
    main()
