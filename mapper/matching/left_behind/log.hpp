#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/xml/events.hpp"
#include "model/mapping.hpp"

namespace xmlmap::flattening {

/// What is left behind of an element or attribute.
enum class Loss : char {
  whole,
  text,         ///< of an element that is mapped, or on the way to a `//name`
  other_value,  ///< a value that is not the mapping's `$value`
};

/// The names from the root down to something that is left behind, packed into a text. That of an inner stretch can be
/// appended to that of an outer one.
struct LossKey {
  /// Of a longer key only the end is kept.
  static constexpr std::size_t longest = 2'000;

  struct Name {
    std::string_view uri;        ///< as the mapping lists it first
    std::string_view qualified;  ///< has a prefix only under `namespaces: as-written`
    bool is_attribute = false;
  };
  std::vector<Name> names;
  Loss loss = Loss::whole;
  bool is_cut = false;  ///< `names` does not start at the root

  /// `attribute` may be null. The path starts inside the element in which a reader started.
  [[nodiscard]] static std::string pack_path(const Tag& element, const XmlName* attribute,
                                             const Namespaces& namespaces);
  [[nodiscard]] static std::string pack(std::string_view path, Loss loss);
  [[nodiscard]] static LossKey unpack(std::string_view key);
};

/// How often each thing was left behind. It keeps the `most_keys` shortest keys, and only a sum of the others, so its
/// memory is bounded and its content does not depend on how the input was divided among logs.
class LossLog {
 public:
  static constexpr std::size_t most_keys = 1'000;

  struct Entry {
    std::uint64_t count = 0;
    Place first;
  };
  struct ShorterFirst {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    }
  };
  using Entries = std::map<std::string, Entry, ShorterFirst>;

  /// Documents must be added in their order.
  void add(const std::string& key, const Entry& entry);
  void add(LossLog&& later);
  /// The log of a reader that started inside an element, as seen from the root. `line` stands in for line 0.
  [[nodiscard]] LossLog inside(const std::string& path, std::uint64_t line) const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] std::uint64_t unlisted() const { return unlisted_; }

 private:
  Entries entries_;
  std::uint64_t unlisted_ = 0;
};

}  // namespace xmlmap::flattening
