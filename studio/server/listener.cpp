#include "studio/server/listener.hpp"

#include <httplib.h>

#include <thread>

namespace xmlmap::studio {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t longest_body = std::size_t{32} << 20;

Request head_of(const httplib::Request& request) {
  Request head{request.path, request.get_header_value("Host")};
  if (request.has_header("Origin")) head.origin = request.get_header_value("Origin");
  return head;
}

void send(const Response& ours, httplib::Response& response) {
  response.status = ours.status;
  response.set_content(ours.body, ours.type.c_str());  // NOLINT(readability-redundant-string-cstr): before 0.11
  response.headers.insert(ours.headers.begin(), ours.headers.end());
}

class HttpListener final : public Listener {
 public:
  explicit HttpListener(Site& site) {
    using Outcome = httplib::Server::HandlerResponse;
    server_.set_pre_routing_handler([&site](const httplib::Request& request, httplib::Response& response) {
      // The library has no other switch for compression, which takes seconds and saves nothing on this machine.
      const_cast<httplib::Request&>(request).headers.erase("Accept-Encoding");
      const std::optional<Response> early = site.intercept(head_of(request));
      if (early) send(*early, response);
      return early ? Outcome::Handled : Outcome::Unhandled;
    });
    const auto answer = [&site](const httplib::Request& request, httplib::Response& response) {
      Request whole = head_of(request);
      if (request.method == "POST") whole.body = request.body;
      send(site.answer(whole), response);
    };
    server_.Get(".{0,200}", answer).Post(".{0,200}", answer);
    // The library's own options would let a second program share the port.
    server_.set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // With one request to a connection, the unread body of a refused one is never taken for the next.
    server_.set_keep_alive_max_count(1).set_keep_alive_timeout(1);
    server_.set_tcp_nodelay(true).set_payload_max_length(longest_body);
  }

  ~HttpListener() override {
    server_.stop();
    if (thread_.joinable()) thread_.join();
  }

  int bind(int port) override {
    if (port == 0) return server_.bind_to_any_port(loopback);
    return server_.bind_to_port(loopback, port) ? port : -1;
  }

  void start() override {
    thread_ = std::thread([this] { server_.listen_after_bind(); });
    // Until it runs, it cannot be stopped.
    while (!server_.is_running()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

 private:
  httplib::Server server_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Listener> listener_for(Site& site) { return std::make_unique<HttpListener>(site); }

}  // namespace xmlmap::studio
