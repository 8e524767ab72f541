#include "model/support/transliterate.hpp"

#include <unicode/ustring.h>
#include <unicode/utrans.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "model/error.hpp"
#include "model/support/shared_library.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

struct Icu : SharedLibrary {
  Icu() : SharedLibrary("libicui18n.so." U_ICU_VERSION_SHORT, "libicu" U_ICU_VERSION_SHORT) {}
  XMLMAP_IMPORT(utrans_openU);
  XMLMAP_IMPORT(utrans_close);
  XMLMAP_IMPORT(utrans_transUChars);
  XMLMAP_IMPORT(u_strFromUTF8);
  XMLMAP_IMPORT(u_strToUTF8);
};

bool is_ascii_byte(char byte) { return (byte & 0x80) == 0; }

/// ICU takes microseconds for a character, so this remembers what it gave. One thread.
class Transliterator {
 public:
  Transliterator() {
    // Latin-ASCII comes before the decomposition too, since it sets a fraction off from the digit before it.
    constexpr const char16_t* steps = u"Any-Latin; Latin-ASCII; NFKD; [:Mn:] Remove; Latin-ASCII";
    UErrorCode status = U_ZERO_ERROR;
    handle_.reset(icu_.utrans_openU(steps, -1, UTRANS_FORWARD, nullptr, 0, nullptr, &status));
    if (U_FAILURE(status) != 0)
      throw Error(ErrorCode::io, {}, "ICU lacks its rules for transliteration", "install its whole data");
  }

  /// The result lasts until the next call.
  const std::string& spelling_of(const std::string& text) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20;
    if (const auto found = known_.find(text); found != known_.end()) return found->second;
    if ((known_bytes_ += text.size()) > most_bytes) {
      known_.clear();
      known_bytes_ = text.size();
    }
    return known_[text] = transliterated(text);
  }

 private:
  /// `text` itself if ICU fails.
  [[nodiscard]] std::string transliterated(const std::string& text) const {
    // Nothing is spelt with more letters than this for each of its bytes.
    constexpr std::size_t most_growth = 16;
    std::u16string units(text.size() * most_growth, u'\0');
    std::string result(units.size() * 3, '\0');
    const auto room = static_cast<std::int32_t>(units.size());
    std::int32_t size = 0;
    UErrorCode status = U_ZERO_ERROR;
    icu_.u_strFromUTF8(units.data(), room, &size, text.data(), static_cast<std::int32_t>(text.size()), &status);
    std::int32_t limit = size;
    icu_.utrans_transUChars(handle_.get(), units.data(), &size, room, 0, &limit, &status);
    icu_.u_strToUTF8(result.data(), room * 3, &size, units.data(), size, &status);
    return U_FAILURE(status) != 0 ? text : result.substr(0, size);
  }

  const Icu& icu_ = loaded<Icu>();
  std::unique_ptr<UTransliterator, void (*)(UTransliterator*)> handle_{nullptr, icu_.utrans_close};
  std::unordered_map<std::string, std::string> known_;
  std::size_t known_bytes_ = 0;
};

}  // namespace

std::string append_in_ascii(std::string_view text, std::string& out) {
  // ICU's time grows faster than the text.
  constexpr std::size_t longest_run = 1024;
  while (!text.empty()) {
    const std::size_t plain = std::ranges::find_if_not(text, is_ascii_byte) - text.begin();
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    // A run of other characters is spelt as a whole, since their neighbours matter, as within a Greek word.
    std::string_view run = whole_characters(text, longest_run);
    run = run.substr(0, std::ranges::find_if(run, is_ascii_byte) - run.begin());
    thread_local Transliterator transliterator;
    const std::string& spelling = transliterator.spelling_of(std::string(run));
    const auto other = std::ranges::find_if_not(spelling, is_ascii_byte);
    out.append(spelling.begin(), other);
    if (other != spelling.end()) return {other, std::find_if(other + 1, spelling.end(), starts_character)};
    text.remove_prefix(run.size());
  }
  return {};
}

}  // namespace xmlmap
