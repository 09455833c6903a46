#pragma once

#include "io/arrays/array_file.hpp"
#include "io/arrays/mat_stream.hpp"

namespace fpmkit {

/// Where an array's values lie in a MAT file of version 5.
struct MatValues {
  MatVariable variable;
  std::uint64_t variable_bytes = 0, position = 0;  ///< both once it is inflated
  PixelFormat format;                              ///< MATLAB stores whole numbers in the smallest type that holds them
  float largest_value = 0;                         ///< of the array's own class
};

struct MatIndex {
  std::vector<ArrayEntry> arrays;
  std::vector<MatValues> values;  ///< of each
};

/// Lists the real arrays, within single structures too, as "MAT-File Format" by The MathWorks lays them out. Unlike a
/// library, it tells where the values lie, and allocates nothing for the sizes that a file claims.
MatIndex index_mat_file(const RawFile& file);

/// A MAT file of version 5, which is what MATLAB saves unless it is given -v7.3.
std::unique_ptr<ArrayFile> open_mat_file(const std::filesystem::path& path);

}  // namespace fpmkit
