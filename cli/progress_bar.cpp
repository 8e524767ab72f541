#include "cli/progress_bar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>

namespace xmlmap::cli {
namespace {

std::string progress_line(double done_bytes, double total_bytes, double seconds) {
  const double megabytes = done_bytes / 1e6;
  std::string figures = fmt::format("{:.0f} MB, {:.0f} MB/s", megabytes, megabytes / seconds);
  if (total_bytes == 0) return figures;
  constexpr int width = 30;
  const double share = std::min(done_bytes / total_bytes, 1.0);
  std::string bar;
  for (int cell = 0; cell < width; ++cell) bar += cell < share * width ? "█" : "░";
  return fmt::format("{} {:3.0f}%  {}", bar, share * 100, figures);
}

void paint_until_stopped(const std::stop_token& stop, const ReadProgress& progress) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  bool painted = false;
  while (!timer.wait_for(lock, stop, std::chrono::milliseconds(200), [&] { return stop.stop_requested(); })) {
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    std::fprintf(stderr, "\r%s\033[K", progress_line(progress.done, progress.total, elapsed.count()).c_str());
    painted = true;
  }
  if (painted) std::fputs("\r\033[K", stderr);
}

}  // namespace

ProgressBar::ProgressBar(const ReadProgress& progress) : painter_(paint_until_stopped, std::cref(progress)) {}

}  // namespace xmlmap::cli
