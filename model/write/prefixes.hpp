#pragma once

#include <span>
#include <string>

#include "model/mapping.hpp"
#include "model/write/yaml_draft.hpp"

namespace xmlmap {

/// Spells names for a mapping that a program writes or adds to. It binds a new prefix where it has to.
class Prefixes {
 public:
  struct Name {
    std::string uri;
    std::string local;
    std::string prefix;  ///< the one to prefer
    bool is_attribute = false;
  };

  /// `known` is what the mapping has already.
  explicit Prefixes(Namespaces known = {}) : namespaces_(std::move(known)), known_(namespaces_.bindings.size()) {}
  /// Lets plain names stand for the root's namespace, as they do where there is no default.
  void set_root_uri(std::string uri) { root_uri_ = std::move(uri); }

  [[nodiscard]] std::string spell(const Name& name);
  /// Does nothing if the prefix is taken. "" is the default.
  void offer(const std::string& prefix, const std::string& uri);
  [[nodiscard]] bool has_versions(const std::string& uri) const { return namespaces_.list_with(uri) != nullptr; }
  [[nodiscard]] bool is_bound(const std::string& prefix) const;

  [[nodiscard]] std::span<const Namespaces::Binding> added() const {
    return std::span(namespaces_.bindings).subspan(known_);
  }
  /// The same, as the entries of `namespaces`.
  [[nodiscard]] YamlDraft draft() const;

 private:
  [[nodiscard]] std::string new_prefix(const Name& name) const;

  Namespaces namespaces_;
  std::size_t known_;
  std::string root_uri_;
};

}  // namespace xmlmap
