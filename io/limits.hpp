#pragma once

#include <cstdint>
#include <string_view>

namespace fpmkit {

// Far above real use. They keep a damaged or hostile header from making us allocate without bound.
inline constexpr std::uint64_t max_frame_side = 65'536;
inline constexpr std::uint64_t max_frame_pixels = std::uint64_t{1} << 30;
inline constexpr std::uint64_t max_frame_count = 100'000;
inline constexpr std::uint64_t max_stack_pixels = std::uint64_t{1} << 40;
inline constexpr std::uint64_t max_chunk_bytes = std::uint64_t{1} << 30;
inline constexpr std::uint64_t max_led_count = 100'000;
inline constexpr std::uint64_t max_folder_entries = 200'000;
inline constexpr std::uint64_t max_file_entries = 10'000;  ///< the arrays, groups and structures of one file
inline constexpr int max_nesting = 16;                     ///< of groups and structures
inline constexpr std::uint64_t max_text_bytes = 20'000'000;
/// Deflate's best ratio. A file that claims more is damaged.
inline constexpr std::uint64_t max_deflate_ratio = 1032;

/// Throws an Error that names `field` if a stack of this size is empty or beyond a limit.
void check_stack_size(std::string_view field, std::uint64_t frames, std::uint64_t rows, std::uint64_t columns);

}  // namespace fpmkit
