#pragma once

#include <zlib.h>

#include <array>
#include <memory>

#include "io/pixels/raw_file.hpp"

namespace fpmkit {

/// Where one variable of a MAT file of version 5 is stored.
struct MatVariable {
  std::uint64_t offset = 0, stored_bytes = 0;
  bool is_compressed = false;
};

/// Reads a variable from its start, inflating no more of it than is asked for.
class MatStream {
 public:
  MatStream(const RawFile& file, MatVariable variable);
  MatStream(const MatStream&) = delete;
  ~MatStream();

  std::uint64_t position() const { return position_; }
  /// No variable of this stored size can be longer.
  std::uint64_t most_bytes() const;
  void read(std::span<std::byte> bytes);
  /// Costs nothing until the next read.
  void skip_to(std::uint64_t position) { position_ = position; }

 private:
  void inflate_into(std::span<std::byte> bytes);

  const RawFile& file_;
  MatVariable variable_;
  std::uint64_t position_ = 0, inflated_ = 0, consumed_ = 0;
  z_stream zlib_{};
  std::array<std::byte, 4096> input_{};
};

/// All of a compressed variable, which is `byte_count` long. Several times as fast as the stream.
std::shared_ptr<const std::byte[]> inflate_variable(const RawFile& file, MatVariable variable,
                                                    std::uint64_t byte_count);

}  // namespace fpmkit
