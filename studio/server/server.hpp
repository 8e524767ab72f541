#pragma once

#include <memory>
#include <span>
#include <string>

namespace xmlmap::studio {

/// Serves the studio on 127.0.0.1, on threads of its own, for as long as it lives.
class Server {
 public:
  /// `files` are as the command line gives them. Port 0 is any free one.
  Server(std::span<const std::string> files, int port);
  ~Server();

  /// It holds the token, without which every request is refused.
  [[nodiscard]] std::string address() const;
  /// Leads to `address` once. It is for a browser's command line, which other users of the machine can read.
  [[nodiscard]] std::string one_time_address();

 private:
  class Gate;
  std::unique_ptr<Gate> gate_;
};

}  // namespace xmlmap::studio
