#include "io/validate/id_checker.hpp"

#include <sstream>

#include "io/validate/fault_text.hpp"
#include "model/error.hpp"

namespace xmlmap {

IdChecker::IdChecker(const Schema& schema) : by_qualified_name_(schema.is_dtd()) {
  // Attributes are known by their names alone, so one that is an ID only in some places is not checked.
  std::map<std::string, Identities> all;
  for (const ElementDeclaration& element : schema.elements) {
    for (const AttributeDeclaration& attribute : element.type->attributes) {
      const auto known = all[element.name.local].emplace(attribute.name.local, attribute.value.identity).first;
      if (known->second != attribute.value.identity) known->second = ValueRule::Identity::none;
    }
  }
  for (const auto& [element, attributes] : all) {
    for (const auto& attribute : attributes) {
      if (attribute.second != ValueRule::Identity::none) by_element_[element].insert(attribute);
    }
  }
}

void IdChecker::start(const Tag& tag, std::span<const Attribute> attributes, std::vector<SchemaFault>& faults) {
  if (attributes.empty()) return;
  const auto element = by_element_.find(by_qualified_name_ ? tag.qualified : tag.local);
  if (element == by_element_.end()) return;
  for (const Attribute& attribute : attributes) {
    const XmlName& name = *attribute.name;
    const auto rule = element->second.find(by_qualified_name_ ? name.qualified : name.local);
    if (rule == element->second.end()) continue;
    std::istringstream words{std::string(attribute.value)};
    for (std::string word; words >> word;) {
      if (rule->second == ValueRule::Identity::reference) {
        if (!ids_.contains(word)) unresolved_.emplace(word, fault_subject(tag, name.qualified));
      } else if (ids_.insert(word).second) {
        unresolved_.erase(word);
      } else {
        faults.push_back({SchemaFault::Kind::other, &tag, name.local,
                          fault_subject(tag, name.qualified) + ": another element has the ID " + in_quotes(word)});
      }
    }
  }
}

void IdChecker::end_document(const Tag& root, std::vector<SchemaFault>& faults) {
  for (const auto& [id, subject] : unresolved_) {
    faults.push_back({SchemaFault::Kind::other, &root, "", subject + ": no element has the ID " + in_quotes(id)});
  }
  clear();
}

void IdChecker::clear() {
  ids_.clear();
  unresolved_.clear();
}

}  // namespace xmlmap
