#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace xmlmap::s3 {

/// Threads that mostly wait for the store, so that several requests are under way at once. They start as they are
/// needed. After the first task that fails, no further one begins. Any thread may call it.
class RequestPool {
 public:
  RequestPool() = default;
  /// Drops the tasks that have not begun, and sets `stopping` for the others.
  ~RequestPool();
  RequestPool(const RequestPool&) = delete;
  RequestPool& operator=(const RequestPool&) = delete;

  /// Waits while many tasks wait. Throws what an earlier task threw, or once `*cancel` is set.
  void submit(std::function<void()> task, const std::atomic<bool>* cancel = nullptr);
  /// Waits until no task is left. Throws as `submit` does, but a task's failure only when the others have ended.
  void wait(const std::atomic<bool>* cancel = nullptr);

  /// For a task's `HttpSession`.
  [[nodiscard]] const std::atomic<bool>* stopping() const { return &is_stopping_; }

 private:
  void work();
  void wait_until(std::unique_lock<std::mutex>& lock, const std::atomic<bool>* cancel,
                  const std::function<bool()>& holds);

  std::mutex mutex_;
  std::condition_variable has_task_;
  std::condition_variable has_progressed_;
  std::deque<std::function<void()>> tasks_;
  std::size_t running_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> is_stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace xmlmap::s3
