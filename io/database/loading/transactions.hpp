#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>

#include "io/database/connection.hpp"
#include "io/tables.hpp"

namespace xmlmap {

/// The transactions of one load. Between them it holds no lock, and it does not mind if a server hangs up meanwhile.
class Transactions {
 public:
  explicit Transactions(const Destination& destination) : destination_(destination) {}

  /// Runs `work` in a transaction that is rolled back. Any thread; they take turns.
  void inspect(const std::function<void(Connection&)>& work);
  [[nodiscard]] std::unique_ptr<Connection> begin(Connection::Access access);

 private:
  const Destination& destination_;
  std::mutex turn_;
  std::unique_ptr<Connection> idle_;
  std::chrono::steady_clock::time_point idle_since_;
};

}  // namespace xmlmap
