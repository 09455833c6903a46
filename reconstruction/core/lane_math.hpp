#pragma once

#include <cmath>

#include "reconstruction/core/portable.hpp"

namespace fpmkit {

/// What the update formulas need beyond arithmetic operators. The CPU back end specialises this for its vectors.
template <class Lane>
struct LaneMath;

template <>
struct LaneMath<float> {
  static FPMKIT_INLINE float maximum(float a, float b) { return a > b ? a : b; }
#ifdef __CUDA_ARCH__
  static FPMKIT_INLINE float saturate(float x) { return __saturatef(x); }
  static FPMKIT_INLINE float reciprocal(float x) { return __fdividef(1, x); }
  static FPMKIT_INLINE float reciprocal_root(float x) { return rsqrtf(x); }
#else
  static FPMKIT_INLINE float saturate(float x) { return x < 1 ? maximum(x, 0) : 1; }
  static FPMKIT_INLINE float reciprocal(float x) { return 1 / x; }
  static FPMKIT_INLINE float reciprocal_root(float x) { return 1 / sqrtf(x); }
#endif
};

template <class T>
FPMKIT_INLINE constexpr T larger(T a, T b) {
  return a > b ? a : b;
}

template <class T>
FPMKIT_INLINE constexpr T smaller(T a, T b) {
  return a < b ? a : b;
}

template <class T>
FPMKIT_INLINE constexpr T clamped(T value, T least, T most) {
  return smaller(larger(value, least), most);
}

/// Rises from 0 to 1 as `t` does, and starts and ends level.
template <class T>
FPMKIT_INLINE constexpr T s_curve(T t) {
  return t * t * (3 - 2 * t);
}

}  // namespace fpmkit
