#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <type_traits>

// Picks the version of a vector function that suits the processor. Highway's own dispatch needs its shared library,
// whose version 1.0.3 times the clock for 3 ms whenever it is loaded; that is longer than a small job takes.
// A *_simd.cpp file includes this before Highway, and uses the two macros below in place of HWY_EXPORT and
// HWY_DYNAMIC_DISPATCH.

#ifdef __x86_64__
// Later versions of Highway have further kinds of AVX-512, which all have lower bits.
#define HWY_DISABLED_TARGETS (HWY_AVX3 - 1)
#else
#define HWY_COMPILE_ONLY_STATIC
#endif

namespace xmlmap {

/// 0 for the instructions that the whole program is compiled for; then SSSE3, SSE4, AVX2 and AVX-512.
inline std::size_t best_simd_level() noexcept {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("ssse3")) return 0;
  if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("pclmul") || !__builtin_cpu_supports("aes"))
    return 1;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma"))
    return 2;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")
             ? 4
             : 3;
#else
  return 0;
#endif
}

/// The level in use. Any lower one gives the same results.
inline std::atomic<std::size_t> simd_level = best_simd_level();

/// By level. Highway gives null for a version that it has not compiled.
template <class Function, class... Versions>
constexpr std::array<Function*, 1 + sizeof...(Versions)> simd_versions(Function* baseline, Versions... versions) {
  const auto or_baseline = [&]<class Version>(Version version) -> Function* {
    if constexpr (std::is_null_pointer_v<Version>) {
      return baseline;
    } else {
      return version;
    }
  };
  return {baseline, or_baseline(versions)...};
}

}  // namespace xmlmap

#define XMLMAP_SIMD_EXPORT(name)                                                                     \
  constexpr auto name##_versions = simd_versions(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_SSSE3(name), \
                                                 HWY_CHOOSE_SSE4(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
#define XMLMAP_SIMD_CALL(name) name##_versions[simd_level.load(std::memory_order_relaxed)]
