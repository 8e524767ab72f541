#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace xmlmap {

/// SHA-256 by OpenSSL, which is loaded for the first one.
class Sha256 {
 public:
  Sha256();

  void add(std::string_view bytes);
  /// In hexadecimal, as sha256sum gives it. Then it starts again.
  [[nodiscard]] std::string finish();

 private:
  struct Free {
    void operator()(evp_md_ctx_st* context) const;
  };
  void start();

  std::unique_ptr<evp_md_ctx_st, Free> context_;
};

}  // namespace xmlmap
