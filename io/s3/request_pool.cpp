#include "io/s3/request_pool.hpp"

#include <chrono>
#include <system_error>

#include "io/cancel.hpp"

namespace xmlmap::s3 {
namespace {

constexpr std::size_t most_requests = 12;

}  // namespace

RequestPool::~RequestPool() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  has_task_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void RequestPool::submit(std::function<void()> task, const std::atomic<bool>* cancel) {
  std::unique_lock lock(mutex_);
  wait_until(lock, cancel, [&] { return failure_ ? running_ == 0 : tasks_.size() < most_requests; });
  if (running_ + tasks_.size() >= threads_.size() && threads_.size() < most_requests) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error& error) {
      if (threads_.empty()) throw Error(ErrorCode::io, {}, "cannot start a thread: " + error.code().message());
    }
  }
  tasks_.push_back(std::move(task));
  has_task_.notify_one();
}

void RequestPool::wait(const std::atomic<bool>* cancel) {
  std::unique_lock lock(mutex_);
  wait_until(lock, cancel, [&] { return tasks_.empty() && running_ == 0; });
}

void RequestPool::wait_until(std::unique_lock<std::mutex>& lock, const std::atomic<bool>* cancel,
                             const std::function<bool()>& holds) {
  while (!has_progressed_.wait_for(lock, std::chrono::milliseconds(20), holds)) stop_if_cancelled(cancel);
  if (failure_) std::rethrow_exception(failure_);
}

void RequestPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_task_.wait(lock, [&] { return is_stopping_ || !tasks_.empty(); });
    if (is_stopping_) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    ++running_;
    lock.unlock();
    std::exception_ptr thrown;
    try {
      task();
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    --running_;
    if (!failure_) failure_ = thrown;
    if (failure_) tasks_.clear();
    has_progressed_.notify_all();
  }
}

}  // namespace xmlmap::s3
