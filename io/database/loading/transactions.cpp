#include "io/database/loading/transactions.hpp"

namespace xmlmap {
namespace {

bool resumes(Connection& connection) {
  try {
    connection.begin();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void Transactions::inspect(const std::function<void(Connection&)>& work) {
  const std::scoped_lock lock(turn_);
  std::unique_ptr<Connection> connection = begin(Connection::Access::inspect);
  work(*connection);
  if (connection->dialect().product == Product::sqlite) return;
  connection->roll_back();
  idle_ = std::move(connection);
  idle_since_ = std::chrono::steady_clock::now();
}

std::unique_ptr<Connection> Transactions::begin(Connection::Access access) {
  // A firewall may drop a connection that rests for long without telling either end.
  constexpr std::chrono::seconds longest_rest(30);
  std::unique_ptr<Connection> connection = std::move(idle_);
  if (connection && std::chrono::steady_clock::now() - idle_since_ < longest_rest && resumes(*connection)) {
    return connection;
  }
  connection.reset();
  return connect(destination_.location,
                 {.access = access, .appends = destination_.existing == Destination::Existing::append});
}

}  // namespace xmlmap
