#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

// All that touches cpp-httplib.

namespace xmlmap::studio {

struct Request {
  std::string path;
  std::string host;
  std::optional<std::string> origin;
  std::optional<std::string> body;  ///< of a POST
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

/// Both are called on several threads at once.
class Site {
 public:
  /// Asked before the body is read; nothing lets the request in.
  [[nodiscard]] virtual std::optional<Response> intercept(const Request& request) = 0;
  [[nodiscard]] virtual Response answer(const Request& request) = 0;

 protected:
  ~Site() = default;
};

/// Serves on 127.0.0.1 from `start` until it is destroyed.
class Listener {
 public:
  virtual ~Listener() = default;
  /// Takes the port, or any free one for 0, and returns it. Negative, with `errno` set, if it cannot.
  [[nodiscard]] virtual int bind(int port) = 0;
  virtual void start() = 0;
};

[[nodiscard]] std::unique_ptr<Listener> listener_for(Site& site);

}  // namespace xmlmap::studio
