#include "model/load/yaml.hpp"

#include <fmt/core.h>
#include <utf8proc.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/impl.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "model/support/limit_errors.hpp"

namespace xmlmap {
namespace {

void require_utf8(std::string_view text, const std::string& source) {
  std::uint64_t line = 1;
  for (std::size_t at = 0; at < text.size();) {
    utf8proc_int32_t character = 0;
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at);
    const utf8proc_ssize_t size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - at), &character);
    if (size < 0 || character == 0) fail_at({source, line}, "the mapping is not in UTF-8", "save it as UTF-8");
    line += character == '\n' ? 1 : 0;
    at += size;
  }
}

/// A long text or key counts as several values, since each alias makes a copy of it.
std::size_t count_values(const Yaml& value) {
  constexpr std::size_t bytes_in_a_value = 1000;
  std::size_t count = 1 + value.text.size() / bytes_in_a_value;
  for (const Yaml& item : value.items) count += count_values(item);
  for (const YamlEntry& entry : value.entries) count += entry.key.size() / bytes_in_a_value + count_values(entry.value);
  return count;
}

std::size_t depth_of(const Yaml& value) {
  if (value.kind != Yaml::Kind::list && !value.is_map()) return 0;
  std::size_t inner = 0;
  for (const Yaml& item : value.items) inner = std::max(inner, depth_of(item));
  for (const YamlEntry& entry : value.entries) inner = std::max(inner, depth_of(entry.value));
  return 1 + inner;
}

/// Builds the tree from the parser's events, which alone show repeated keys, aliases and the spelling of nulls.
class YamlBuilder final : public YAML::EventHandler {
 public:
  YamlBuilder(std::string_view text, const std::string& source, const Limits& limits)
      : text_(text), source_(source), limits_(limits) {}

  Yaml take() { return root_ ? std::move(*root_) : Yaml{.place = {source_, 1}}; }

  [[nodiscard]] Place place_of(const YAML::Mark& mark) const {
    return {source_, static_cast<std::uint64_t>(mark.line + 1), static_cast<std::uint64_t>(mark.column + 1)};
  }
  [[nodiscard]] std::string_view text_at(const YAML::Mark& mark) const {
    return text_.substr(std::min<std::size_t>(mark.pos, text_.size()));
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // An empty value is marked at the next token, which may be a key that is spelt like a null.
    const std::string_view rest = text_at(mark);
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,]}:"));
    const bool is_spelt = word == "~" || word == "null" || word == "Null" || word == "NULL";
    const bool is_key = rest.substr(word.size()).starts_with(':');
    if (is_spelt && (!is_key || wants_key())) {
      return add({Yaml::Kind::scalar, place_of(mark), std::string(word)}, anchor);
    }
    add({Yaml::Kind::nothing, open_.empty() || !open_.back().key ? place_of(mark) : open_.back().key->place}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      fail_at(place_of(mark), "this alias stands inside what it names", "for recursion, use $like");
    }
    count_aliased(found->second);
    if (open_.size() + depth_of(found->second) > limits_.mapping_depth) throw mapping_too_deep(limits_, place_of(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::string_view rest = text_at(mark);
    if (rest.starts_with('!') && !rest.starts_with("!!str ")) {
      fail_at(place_of(mark), "YAML takes a leading ! for a tag", "put the text in quotes");
    }
    const bool quoted = tag == "!" && (rest.starts_with('"') || rest.starts_with('\''));
    if (quoted && !is_closed(rest)) fail_at(place_of(mark), "this quote is not closed");
    const std::size_t skipped = quoted ? 1 : 0;
    const bool as_written = rest.substr(skipped).starts_with(value);
    add({Yaml::Kind::scalar, place_of(mark), value, as_written ? place_of(mark).column + skipped : 0}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({Yaml::Kind::list, place_of(mark)}, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({Yaml::Kind::map, place_of(mark)}, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Yaml value;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Yaml> key;
    std::unordered_map<std::string, std::uint64_t> key_lines;
  };

  static bool is_closed(std::string_view quoted) {
    for (std::size_t at = 1; at < quoted.size(); ++at) {
      if (quoted.substr(at, 2) == (quoted[0] == '"' ? "\\\\" : "''") || (quoted[0] == '"' && quoted[at] == '\\')) {
        ++at;
      } else if (quoted[at] == quoted[0]) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool wants_key() const { return !open_.empty() && open_.back().value.is_map() && !open_.back().key; }

  void count_aliased(const Yaml& value) {
    aliased_values_ += count_values(value);
    if (aliased_values_ > limits_.aliases) throw too_many_aliases(limits_, value.place);
  }

  void open(Yaml value, YAML::anchor_t anchor) {
    if (open_.size() >= limits_.mapping_depth) throw mapping_too_deep(limits_, value.place);
    open_.push_back({std::move(value), anchor});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.value), closed.anchor);
  }

  void add_key(Yaml key) {
    if (!key.is_scalar()) {
      fail_at(key.place, "expected a key", "put a key that starts with a bracket or brace in quotes");
    }
    if (key.text == "<<") {
      fail_at(key.place, "merge keys (<<) are not supported",
              "write the keys out, or use an alias for the whole value");
    }
    const auto [first, is_new] = open_.back().key_lines.emplace(key.text, key.place.line);
    if (!is_new) {
      fail_at(key.place, fmt::format("the key {} stands on line {} already", in_quotes(key.text), first->second),
              "remove one; to read two elements of one name, write name[1] and name[2]");
    }
    open_.back().key = std::move(key);
  }

  void add(Yaml value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_aliased(value);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (value.kind == Yaml::Kind::nothing) return;
      if (root_) {
        fail_at(value.place, "a second YAML document starts here", "a mapping is one document: remove the ---");
      }
      root_ = std::move(value);
    } else if (Open& parent = open_.back(); parent.key) {
      parent.value.entries.push_back({std::move(parent.key->text), std::move(parent.key->place), std::move(value)});
      parent.key.reset();
    } else if (parent.value.is_map()) {
      add_key(std::move(value));
    } else {
      parent.value.items.push_back(std::move(value));
    }
  }

  std::string_view text_;
  const std::string& source_;
  const Limits& limits_;
  std::vector<Open> open_;
  std::optional<Yaml> root_;
  std::map<YAML::anchor_t, Yaml> anchors_;
  std::size_t aliased_values_ = 0;
};

std::string syntax_hint(std::string_view text, const YAML::Exception& fault) {
  const std::size_t at = std::min<std::size_t>(fault.mark.pos, text.size());
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const std::string_view line = text.substr(start, text.find('\n', at) - start);
  const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (line.starts_with("```")) return "remove the lines of backticks";
  if (indent.find('\t') != std::string_view::npos) return "indent with spaces, not tabs";
  if (text.substr(at).starts_with('@')) return "put a key that starts with @ in quotes: \"@id\"";
  if (fault.msg.find("anchor") != std::string::npos || fault.msg.find("alias") != std::string::npos) {
    return "put a key that starts with * in quotes: \"*\"";
  }
  if (fault.msg.find("escape") != std::string::npos) return "between double quotes a backslash is written twice";
  if (has("{") && (has("[") || has("?"))) return "inside {…}, put a text that holds brackets or commas in quotes";
  if (has(": '") || has(": \"")) {
    return "a value that starts with a quote must end with it: put all of it in other quotes";
  }
  return "check the indentation and the brackets, and put a value that holds \": \" in quotes";
}

}  // namespace

void fail_at(const Place& place, std::string cause, std::string hint) {
  throw Error(ErrorCode::mapping, place, std::move(cause), std::move(hint));
}

Yaml parse_yaml(std::string_view written, const std::string& source, const Limits& limits) {
  std::string text(written.substr(written.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  // YAML takes a lone carriage return for a line end, but yaml-cpp does not.
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  require_utf8(text, source);
  YamlBuilder builder(text, source, limits);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    // A stray comma makes the parser report empty documents for ever.
    for (int documents = 0; documents < 3 && parser.HandleNextDocument(builder);) ++documents;
  } catch (const YAML::DeepRecursion& fault) {
    throw Error(ErrorCode::limit, builder.place_of(fault.mark), "the mapping nests deeper than yaml-cpp can read",
                "write several steps as one path: a/b/c");
  } catch (const YAML::Exception& fault) {
    fail_at(builder.place_of(fault.mark), "this is not valid YAML: " + fault.msg, syntax_hint(text, fault));
  }
  return builder.take();
}

}  // namespace xmlmap
