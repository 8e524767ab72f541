// Highway is all in its headers but for these functions. Its 1.0.3 library measures the clock whenever it is
// loaded, for 3 ms, which is longer than a small job takes; so with that version they are defined here, and it is not
// linked.

#ifdef XMLMAP_OWN_HIGHWAY_TARGETS

#include <hwy/targets.h>

namespace hwy {
namespace {

int64_t targets_for_test = 0;

}  // namespace

void SetSupportedTargetsForTest(int64_t targets) {
  targets_for_test = targets;
  GetChosenTarget().DeInit();
}

int64_t SupportedTargets() {
  if (targets_for_test != 0) return targets_for_test;
  const bool ssse3 = __builtin_cpu_supports("ssse3");
  const bool sse4 =
      ssse3 && __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx3 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return HWY_BASELINE_SCALAR | (ssse3 ? HWY_SSSE3 : 0) | (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) |
         (avx3 ? HWY_AVX3 : 0);
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

}  // namespace hwy

#endif
