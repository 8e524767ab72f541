#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "io/files/descriptor.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

/// While it lasts, this process and those that it starts have these AWS settings and no others: an endpoint, made-up
/// keys, and the files `config` and `credentials` in this folder.
class StoreSettings : public Scratch {
 public:
  explicit StoreSettings(const std::string& endpoint, const std::string& secret = "made-up/secret+key");
  ~StoreSettings();

  /// An empty value unsets it.
  void set(const std::string& name, const std::string& value);

 private:
  std::map<std::string, std::string> earlier_;
};

/// As much of S3 as xmlmap uses, on loopback, with the one bucket "feeds". It checks no signature.
class MockStore {
 public:
  struct Request {
    std::string method;
    std::string key;
    std::map<std::string, std::string> query;
    std::map<std::string, std::string> headers;  ///< by their names in lower case
    std::string body;
  };
  struct Response {
    int status = 200;
    std::string body;
    std::map<std::string, std::string> headers;
  };
  enum class Delivery {
    whole,
    slow,         ///< about 100 MB/s
    cut_midway,   ///< the connection ends after half of the body
    cut_after,    ///< the request is carried out, and gets no answer
    cut_before,   ///< it is not carried out either
    replacement,  ///< it is not carried out, and gets `Treatment::response`
  };
  struct Treatment {
    Delivery delivery = Delivery::whole;
    Response response;
  };
  [[nodiscard]] static Treatment refusal(int status, const std::string& code, const std::string& message = "No.");

  MockStore();
  ~MockStore();
  MockStore(const MockStore&) = delete;
  MockStore& operator=(const MockStore&) = delete;

  [[nodiscard]] std::string endpoint() const { return "http://127.0.0.1:" + std::to_string(port_); }

  /// Has `decide` treat each request from now on, one at a time, and forgets those so far. It may call this object.
  void treat(std::function<Treatment(Request&)> decide = {});
  void put(const std::string& key, const std::string& content);
  /// Leaves just these objects, and no upload.
  void reset(const std::map<std::string, std::string>& objects);
  void set_page_size(std::size_t entries);

  [[nodiscard]] std::map<std::string, std::string> objects() const;
  [[nodiscard]] std::size_t open_uploads() const;
  /// Without their bodies.
  [[nodiscard]] std::vector<Request> requests() const;

 private:
  struct Object {
    std::string content;
    std::string entity_tag;
    std::map<std::string, std::string> metadata;
  };
  struct Upload {
    std::map<std::string, std::string> metadata;
    std::map<int, std::string> parts;
  };

  void serve(int connection);
  [[nodiscard]] Response answer(Request& request);
  [[nodiscard]] Response get(Request& request) const;
  [[nodiscard]] Response list(Request& request) const;
  [[nodiscard]] Response continue_upload(Request& request);
  [[nodiscard]] Response store(Request& request, Object object);

  Descriptor listener_;
  int port_ = 0;
  mutable std::recursive_mutex mutex_;
  std::function<Treatment(Request&)> decide_;
  std::map<std::string, Object> objects_;
  std::map<std::string, Upload> uploads_;
  std::vector<Request> requests_;
  std::size_t page_size_ = 1000;
  std::size_t serial_ = 0;
  std::vector<Descriptor> connections_;
  std::vector<std::thread> servers_;
  std::thread acceptor_;
};

/// A folder with m.yaml, which has the tables `orders` and `lines`, and a store with in/a.xml, whose second order is
/// bad.
struct WithMockStore : Scratch {
  WithMockStore();

  MockStore store;
  StoreSettings settings{store.endpoint()};
};

/// Bytes in which no long stretch comes twice.
[[nodiscard]] std::string numbered_bytes(std::size_t size);

}  // namespace xmlmap::test
