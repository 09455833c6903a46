#include "io/arrays/mat_stream.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <vector>

#include "io/limits.hpp"
#include "reconstruction/core/error.hpp"

namespace fpmkit {

MatStream::MatStream(const RawFile& file, MatVariable variable) : file_(file), variable_(variable) {
  if (variable.is_compressed && inflateInit(&zlib_) != Z_OK) throw std::bad_alloc();
}

MatStream::~MatStream() { inflateEnd(&zlib_); }

std::uint64_t MatStream::most_bytes() const {
  return variable_.stored_bytes * (variable_.is_compressed ? max_deflate_ratio : 1);
}

void MatStream::read(std::span<std::byte> bytes) {
  if (position_ < inflated_ || position_ + bytes.size() > most_bytes()) throw Error(damaged_file);
  if (variable_.is_compressed) {
    std::vector<std::byte> passed(std::min<std::uint64_t>(position_ - inflated_, 1 << 16));
    while (inflated_ < position_)
      inflate_into(std::span(passed).first(std::min<std::uint64_t>(position_ - inflated_, passed.size())));
    inflate_into(bytes);
  } else {
    file_.read(variable_.offset + position_, bytes);
  }
  position_ += bytes.size();
}

void MatStream::inflate_into(std::span<std::byte> bytes) {
  zlib_.next_out = reinterpret_cast<Bytef*>(bytes.data());
  zlib_.avail_out = uInt(bytes.size());
  while (zlib_.avail_out > 0) {
    if (zlib_.avail_in == 0) {
      zlib_.next_in = reinterpret_cast<Bytef*>(input_.data());
      zlib_.avail_in = uInt(std::min<std::uint64_t>(input_.size(), variable_.stored_bytes - consumed_));
      file_.read(variable_.offset + consumed_, std::span(input_).first(zlib_.avail_in));
      consumed_ += zlib_.avail_in;
    }
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    if (status != Z_OK && (status != Z_STREAM_END || zlib_.avail_out > 0)) throw Error(damaged_file);
  }
  inflated_ += bytes.size();
}

std::shared_ptr<const std::byte[]> inflate_variable(const RawFile& file, MatVariable variable,
                                                    std::uint64_t byte_count) {
  const auto stored = std::make_unique_for_overwrite<std::byte[]>(variable.stored_bytes);
  file.read(variable.offset, {stored.get(), variable.stored_bytes});
  auto bytes = std::make_unique_for_overwrite<std::byte[]>(byte_count);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(decompressor.get(), stored.get(), variable.stored_bytes, bytes.get(), byte_count,
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    throw Error(damaged_file);
  }
  return bytes;
}

}  // namespace fpmkit
