#include "studio/server/server.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>

#include "studio/embedded.hpp"
#include "studio/server/listener.hpp"
#include "studio/server/session.hpp"

namespace xmlmap::studio {
namespace {

/// "/TOKEN/"
std::string secret_folder() {
  std::array<std::uint64_t, 2> bits{};
  if (getentropy(bits.data(), sizeof bits) != 0) throw system_error("xmlmap studio", "cannot make a token");
  return fmt::format("/{:016x}{:016x}/", bits[0], bits[1]);
}

/// Takes as long wherever the two differ.
bool starts_with_secret(std::string_view path, std::string_view secret) {
  if (path.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned>(path[i] ^ secret[i]);
  return difference == 0;
}

Response response_of(int status, std::string_view type, std::string_view body) {
  return {status,
          fmt::format("{}; charset=utf-8", type),
          std::string(body),
          {{"Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
           {"Referrer-Policy", "same-origin"},
           {"X-Content-Type-Options", "nosniff"},
           {"Cache-Control", "no-store"}}};
}

Response json_response(int status, const Json& body) {
  return response_of(status, "application/json", body.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

class Server::Gate final : public Site {
 public:
  Gate(std::span<const std::string> files, int port)
      : session_(files), listener_(listener_for(*this)), port_(listener_->bind(port)) {
    if (port_ < 0) {
      throw system_error(fmt::format("127.0.0.1:{}", port), "cannot listen", "choose another --port, or name none");
    }
    listener_->start();
  }
  ~Gate() { session_.end_previews(); }

  [[nodiscard]] std::string address() const { return fmt::format("http://127.0.0.1:{}{}", port_, home_); }
  [[nodiscard]] std::string one_time_address() {
    has_ticket_ = true;
    return fmt::format("http://127.0.0.1:{}{}", port_, ticket_);
  }

  std::optional<Response> intercept(const Request& request) override {
    if (!is_our_host(request.host) || (request.origin && *request.origin != "http://" + request.host)) {
      return response_of(403, "text/plain", "The studio answers only its own page.\n");
    }
    if (starts_with_secret(request.path, home_)) return std::nullopt;
    if (starts_with_secret(request.path, ticket_) && has_ticket_.exchange(false)) {
      Response redirect = response_of(303, "text/plain", "");
      redirect.headers["Location"] = home_;
      return redirect;
    }
    return response_of(403, "text/plain", "Open the whole address that xmlmap studio printed.\n");
  }

  Response answer(const Request& request) override {
    const std::string name = request.path.substr(home_.size());
    if (request.body) return call(name, *request.body);
    if (name.empty()) return response_of(200, "text/html", embedded::page());
    if (name == "main.js") return response_of(200, "text/javascript", embedded::script());
    if (name == "main.css") return response_of(200, "text/css", embedded::styles());
    return response_of(404, "text/plain", "There is no such page.\n");
  }

 private:
  [[nodiscard]] bool is_our_host(const std::string& host) const {
    constexpr int unwritten_port = 80;
    const std::string port = port_ == unwritten_port ? "" : fmt::format(":{}", port_);
    return host == "127.0.0.1" + port || host == "localhost" + port;
  }

  Response call(const std::string& name, const std::string& body) {
    try {
      return json_response(200, session_.call(name, Json::parse(body)));
    } catch (const Error& error) {
      return json_response(400, problem_of(error));
    } catch (const std::exception& error) {
      return json_response(400, problem_of(Error(ErrorCode::usage, {}, error.what())));
    }
  }

  const std::string home_ = secret_folder();
  const std::string ticket_ = secret_folder();
  std::atomic<bool> has_ticket_ = false;
  Session session_;
  std::unique_ptr<Listener> listener_;
  int port_;
};

Server::Server(std::span<const std::string> files, int port) : gate_(std::make_unique<Gate>(files, port)) {}
Server::~Server() = default;
std::string Server::address() const { return gate_->address(); }
std::string Server::one_time_address() { return gate_->one_time_address(); }

}  // namespace xmlmap::studio
