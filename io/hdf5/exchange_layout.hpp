#pragma once

/// The names in a stack of the exchange layout, which docs/inputs.md describes.
namespace fpmkit::exchange {

inline constexpr const char* frames = "ptychogram";
inline constexpr const char* led_positions = "encoder";
inline constexpr const char* led_height = "zled";
inline constexpr const char* wavelength = "wavelength";
inline constexpr const char* camera_pixel = "dxd";
inline constexpr const char* magnification = "magnification";
inline constexpr const char* numerical_aperture = "NA";
inline constexpr const char* orientation = "orientation";
inline constexpr const char* saturation = "saturation";
inline constexpr const char* dark_frame = "dark_frame";
inline constexpr const char* flat_frame = "flat_frame";
inline constexpr const char* exposures = "exposure_times";
inline constexpr const char* noise_before_cleaning = "noise_before_cleaning";
inline constexpr const char* all_leds = "led_positions";
inline constexpr const char* led_frames = "led_frames";
inline constexpr const char* pixel_mask = "pixel_mask";
inline constexpr const char* board_shift = "board_shift";
inline constexpr const char* board_rotation = "board_rotation";
inline constexpr const char* includes_slide = "includes_slide";
/// Groups that are stacks of their own. The root is then green.
inline constexpr const char* red = "red";
inline constexpr const char* blue = "blue";

}  // namespace fpmkit::exchange
