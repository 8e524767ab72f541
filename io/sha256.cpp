#include "io/sha256.hpp"

#include <openssl/evp.h>

#include <array>

#include "model/error.hpp"
#include "model/support/shared_library.hpp"

namespace xmlmap {
namespace {

struct DigestLibrary : SharedLibrary {
  DigestLibrary() : SharedLibrary("libcrypto.so.3", "libssl3") {}
  XMLMAP_IMPORT(EVP_MD_fetch);
  XMLMAP_IMPORT(EVP_MD_CTX_new);
  XMLMAP_IMPORT(EVP_MD_CTX_free);
  XMLMAP_IMPORT(EVP_DigestInit_ex);
  XMLMAP_IMPORT(EVP_DigestUpdate);
  XMLMAP_IMPORT(EVP_DigestFinal_ex);
  const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
};

void check_digest_step(bool has_worked) {
  if (!has_worked) throw Error(ErrorCode::io, {"libcrypto"}, "cannot compute SHA-256");
}

}  // namespace

Sha256::Sha256() : context_(loaded<DigestLibrary>().EVP_MD_CTX_new()) { start(); }

void Sha256::Free::operator()(evp_md_ctx_st* context) const { loaded<DigestLibrary>().EVP_MD_CTX_free(context); }

void Sha256::start() {
  const auto& library = loaded<DigestLibrary>();
  check_digest_step(context_ && library.EVP_DigestInit_ex(context_.get(), library.sha256, nullptr) == 1);
}

void Sha256::add(std::string_view bytes) {
  check_digest_step(loaded<DigestLibrary>().EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
}

std::string Sha256::finish() {
  std::array<unsigned char, 32> digest{};
  check_digest_step(loaded<DigestLibrary>().EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
  start();
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex(2 * digest.size(), '0');
  for (std::size_t index = 0; index < digest.size(); ++index) {
    hex[2 * index] = digits[digest[index] >> 4];
    hex[2 * index + 1] = digits[digest[index] & 15];
  }
  return hex;
}

}  // namespace xmlmap
