#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

// All that touches cpp-httplib. Debian's build of it needs OpenSSL, whose loading would take every command as long as
// a small job does. So this part is a shared library, which the program holds within itself and loads for the studio.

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

}  // namespace xmlmap::studio

extern "C" [[gnu::visibility("default")]] xmlmap::studio::Listener* xmlmap_new_listener(xmlmap::studio::Site* site);
