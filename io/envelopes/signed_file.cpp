#include "io/envelopes/signed_file.hpp"

#include <fmt/core.h>
#include <openssl/cms.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "model/error.hpp"
#include "model/support/shared_library.hpp"

namespace xmlmap {
namespace {

#define XMLMAP_EXPANDED_NAME_OF(macro) XMLMAP_NAME_OF(macro)

struct Libcrypto : SharedLibrary {
  Libcrypto() : SharedLibrary("libcrypto.so." XMLMAP_EXPANDED_NAME_OF(OPENSSL_SHLIB_VERSION), "libssl3") {}
  XMLMAP_IMPORT(ASN1_STRING_get0_data);
  XMLMAP_IMPORT(ASN1_STRING_length);
  XMLMAP_IMPORT(CMS_ContentInfo_free);
  XMLMAP_IMPORT(CMS_get0_content);
  XMLMAP_IMPORT(CMS_get0_type);
  XMLMAP_IMPORT(CMS_verify);
  XMLMAP_IMPORT(d2i_CMS_ContentInfo);
  XMLMAP_IMPORT(i2d_CMS_ContentInfo);
  XMLMAP_IMPORT(ERR_clear_error);
  XMLMAP_IMPORT(ERR_peek_last_error);
  XMLMAP_IMPORT(ERR_reason_error_string);
  XMLMAP_IMPORT(EVP_DecodeBlock);
  XMLMAP_IMPORT(OBJ_obj2nid);
};

struct FreeSignedData {
  void operator()(CMS_ContentInfo* data) const { loaded<Libcrypto>().CMS_ContentInfo_free(data); }
};
using SignedData = std::unique_ptr<CMS_ContentInfo, FreeSignedData>;

constexpr std::string_view base64_blanks = " \t\r\n";

/// A sequence whose first member is an object identifier under 1.2.840.113549.1.7.
bool starts_as_ber(std::string_view head) {
  if (head.size() < 2 || head[0] != 0x30) return false;
  const auto length = static_cast<unsigned char>(head[1]);
  const std::size_t content = 2 + (length > 0x80 ? length - 0x80 : 0);
  return head.substr(std::min(content, head.size())).starts_with("\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07");
}

std::string_view without_leading_blanks(std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  return text.substr(std::min(text.find_first_not_of(base64_blanks), text.size()));
}

bool starts_as_mime(std::string_view text) {
  return (text.starts_with("MIME-Version:") || text.starts_with("Content-")) && text.find("pkcs7-mime") != text.npos;
}

/// The base64 in a file that is not binary, and what follows that.
std::pair<std::string_view, std::string_view> without_armour(std::string_view file) {
  std::string_view text = without_leading_blanks(file);
  const auto after = [&](std::size_t found) { return text.substr(std::min(found, text.size())); };
  if (starts_as_mime(text)) return {after(std::min(text.find("\n\n"), text.find("\n\r\n"))), {}};
  if (!text.starts_with("-----BEGIN ")) return {text, {}};
  text = after(text.find("-----", 5));
  text = after(5);
  const std::string_view body = text.substr(0, text.find("-----END "));
  text = after(body.size() + 5);
  text = after(text.find("-----"));
  return {body, after(5)};
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == '\0' || base64_blanks.find(c) != std::string_view::npos; });
  digits.erase(digits.find_last_not_of('=') + 1);
  const std::size_t size = digits.size() * 3 / 4;
  digits.append((4 - digits.size() % 4) % 4, 'A');
  std::string bytes(digits.size() / 4 * 3, '\0');
  if (digits.find('=') != std::string::npos ||
      loaded<Libcrypto>().EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                          reinterpret_cast<const unsigned char*>(digits.data()),
                                          static_cast<int>(digits.size())) != std::ssize(bytes)) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

/// Takes what it reads off `bytes`. Null if they are no such structure.
SignedData parse_signed_data(std::string_view& bytes) {
  const auto* const begin = reinterpret_cast<const unsigned char*>(bytes.data());
  const unsigned char* end = begin;
  SignedData data(loaded<Libcrypto>().d2i_CMS_ContentInfo(nullptr, &end, std::ssize(bytes)));
  if (data) bytes.remove_prefix(end - begin);
  return data;
}

bool matches_signatures(CMS_ContentInfo& data) {
  return loaded<Libcrypto>().CMS_verify(&data, nullptr, nullptr, nullptr, nullptr,
                                        CMS_NO_SIGNER_CERT_VERIFY | CMS_BINARY) == 1;
}

/// A signature is over the attributes in the order of DER. OpenSSL takes them as stored, which in BER is any order.
bool matches_signatures_as_der(const CMS_ContentInfo& data) {
  const auto& crypto = loaded<Libcrypto>();
  std::string der(std::max(crypto.i2d_CMS_ContentInfo(&data, nullptr), 0), '\0');
  auto* out = reinterpret_cast<unsigned char*>(der.data());
  if (der.empty() || crypto.i2d_CMS_ContentInfo(&data, &out) <= 0) return false;
  std::string_view bytes = der;
  const SignedData sorted = parse_signed_data(bytes);
  return sorted && matches_signatures(*sorted);
}

Error cannot_open_signed_file(const std::string& name, std::string_view cause, std::string hint) {
  loaded<Libcrypto>().ERR_clear_error();
  return {ErrorCode::malformed, {name}, fmt::format("cannot open the signed file: {}", cause), std::move(hint)};
}

Error signature_refusal(const std::string& name) {
  const auto& crypto = loaded<Libcrypto>();
  const unsigned long error = crypto.ERR_peek_last_error();
  const int reason = ERR_GET_LIB(error) == ERR_LIB_CMS ? ERR_GET_REASON(error) : 0;
  if (reason != CMS_R_CONTENT_VERIFY_ERROR && reason != CMS_R_VERIFICATION_FAILURE) {
    const char* const words = crypto.ERR_reason_error_string(error);
    return cannot_open_signed_file(name, fmt::format("its signature cannot be checked ({})", words ? words : "unknown"),
                                   "if you trust it, take the content out with openssl cms -verify -noverify -nosigs");
  }
  crypto.ERR_clear_error();
  return {ErrorCode::malformed,
          {name},
          "the content does not match its signature",
          "it was changed or damaged after it was signed; fetch it again, as a binary file"};
}

}  // namespace

bool starts_as_signed_file(std::string_view head) {
  if (starts_as_ber(head)) return true;
  const std::string_view text = without_leading_blanks(head);
  if (starts_as_mime(text)) return true;
  // The object identifier reads in one of three ways in base64, by the size of the length before it.
  const std::string_view start = without_leading_blanks(without_armour(head).first).substr(0, 24);
  const auto has = [&](std::string_view digits) { return start.find(digits) != std::string_view::npos; };
  return start.starts_with('M') && (has("CSqGSIb3DQEH") || has("KoZIhvcNAQc") || has("qhkiG9w0BB"));
}

std::string signed_content(std::string_view file, const std::string& name) {
  const auto& crypto = loaded<Libcrypto>();
  constexpr const char* fetch_again = "copy or download the file again";
  std::optional<std::string> decoded;
  std::string_view after_armour;
  if (!starts_as_ber(file)) {
    std::string_view digits;
    std::tie(digits, after_armour) = without_armour(file);
    decoded = from_base64(digits);
  }
  std::string_view rest = decoded ? *decoded : file;
  const SignedData data = parse_signed_data(rest);
  if (!data) throw cannot_open_signed_file(name, "it is cut off, damaged, or of another kind", fetch_again);
  const std::string_view padding_bytes(" \t\r\n\0", 5);
  if (rest.find_first_not_of(padding_bytes) != rest.npos ||
      after_armour.find_first_not_of(padding_bytes) != rest.npos) {
    throw cannot_open_signed_file(name, "other bytes follow its end", fetch_again);
  }
  const int kind = crypto.OBJ_obj2nid(crypto.CMS_get0_type(data.get()));
  if (kind != NID_pkcs7_signed) {
    throw cannot_open_signed_file(name, kind == NID_pkcs7_enveloped ? "it is encrypted" : "it has no signature",
                                  "take the content out first, with openssl cms");
  }
  ASN1_OCTET_STRING* const* const content = crypto.CMS_get0_content(data.get());
  if (content == nullptr || *content == nullptr) {
    throw cannot_open_signed_file(name, "it is only the signature of another file", "read that file instead");
  }
  if (!matches_signatures(*data)) {
    const Error refusal = signature_refusal(name);
    const bool matches = matches_signatures_as_der(*data);
    crypto.ERR_clear_error();
    if (!matches) throw Error(refusal);
  }
  const std::size_t size = crypto.ASN1_STRING_length(*content);
  return size == 0 ? "" : std::string(reinterpret_cast<const char*>(crypto.ASN1_STRING_get0_data(*content)), size);
}

}  // namespace xmlmap
