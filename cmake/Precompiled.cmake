# Parsing library headers takes half of an ordinary source's compile time, so they are precompiled. Sources still
# include what they use, which CMAKE_DISABLE_PRECOMPILE_HEADERS checks.

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
set(fpmkit_common_headers <fmt/format.h> <fmt/ranges.h> <tbb/parallel_for.h> <algorithm> <cmath> <filesystem>
  <functional> <future> <map> <memory> <numeric> <optional> <random> <ranges> <span> <stop_token> <string> <vector>)
# Programs can share the libraries' header only if they are compiled alike.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})

# Declares fpmkit_precompiled_<name>, which compiles these headers once for all targets that `fpmkit_precompile` names.
function(fpmkit_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 set "" "" "HEADERS;LIBRARIES;OPTIONS")
  file(CONFIGURE OUTPUT precompiled_${name}.cpp CONTENT "")
  add_library(fpmkit_precompiled_${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/precompiled_${name}.cpp)
  target_link_libraries(fpmkit_precompiled_${name} PRIVATE fmt::fmt TBB::tbb ${set_LIBRARIES})
  target_compile_options(fpmkit_precompiled_${name} PRIVATE ${set_OPTIONS})
  target_precompile_headers(fpmkit_precompiled_${name} PRIVATE ${fpmkit_common_headers} ${set_HEADERS})
endfunction()

function(fpmkit_precompile target name)
  target_precompile_headers(${target} REUSE_FROM fpmkit_precompiled_${name})
endfunction()

fpmkit_precompiled(common)
