#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "mapper/building/append/outline.hpp"

namespace xmlmap::building {

/// What an element of one name is to the children of one item.
struct Kinship {
  struct Candidate {
    /// The item whose name it has, after the `$sequence` and `$choice` items on the way there.
    std::vector<const Item*> path;
  };
  const Item* parent = nullptr;
  std::vector<Candidate> candidates;
  const Item* any = nullptr;  ///< the `$any` that takes it, if nothing else does
  /// The children that may have to be added, and that belong before it.
  std::vector<const Item*> followed;
};

/// Works out each kinship once.
class Kinships {
 public:
  Kinships(const Plan& plan, const OutlinePlan& outline) : plan_(plan), outline_(outline) {}

  [[nodiscard]] const Kinship& of(const Tag& tag, const Item& parent) {
    if (tag.memo != nullptr) {
      for (const Kinship* kinship : *static_cast<std::vector<const Kinship*>*>(tag.memo)) {
        if (kinship->parent == &parent) return *kinship;
      }
    }
    return work_out(tag, parent);
  }

  [[nodiscard]] bool fits(const NameTest& test, const XmlName& name, bool is_attribute) const;
  std::string root_uri;

 private:
  const Kinship& work_out(const Tag& tag, const Item& parent);
  void find_candidates(const Tag& tag, const Item& parent, std::vector<const Item*> path, Kinship& kinship) const;

  const Plan& plan_;
  const OutlinePlan& outline_;
  std::deque<Kinship> all_;
  std::map<std::string, std::vector<const Kinship*>> by_name_;
};

}  // namespace xmlmap::building
