#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// The namespaces in scope at one place in a document.
struct NamespaceContext {
  std::vector<NamespaceDeclaration> bindings;  ///< one for each prefix
  std::string unbound_uri;                     ///< for element names that the mapping puts in no one namespace
  /// For the first URI of each of the mapping's lists, the one that this document has.
  std::map<std::string, std::string> listed_uris;

  /// Outside the root of a document in that version.
  [[nodiscard]] static NamespaceContext of_version(const Namespaces& namespaces, std::size_t version);
  /// What a URI of the mapping is in this document.
  [[nodiscard]] const std::string& in_version(const std::string& uri) const;
  [[nodiscard]] std::string uri_for(const NameTest& name, bool is_attribute) const;
  void bind(const NamespaceDeclaration& declaration);
  /// "" if the prefix is not bound.
  [[nodiscard]] std::string_view uri_of(std::string_view prefix) const;
  friend bool operator==(const NamespaceContext&, const NamespaceContext&) = default;
};

/// The markup around one item's value.
struct Fragments {
  struct Name {
    Cell open;   ///< `<p:name` with any declarations, or ` p:name="`
    Cell close;  ///< `</p:name>`
    /// For `*`, `open` and `close` end before the local name, and these are the declarations to follow it.
    Cell declarations;
  };
  Name first;
  std::vector<Name> all;  ///< for each name of the step
  Cell leaf_open;         ///< `<p:name>`
  Cell nil;
  bool foreign_context = false;  ///< markup from a table would not mean here what it means under the mapping's root
};

/// The fragments of one item and those inside it, for one context.
class Tags {
 public:
  /// For a whole document.
  Tags(const Plan& plan, std::size_t version);
  Tags(const Plan& plan, const Item& top, const NamespaceContext& context);

  [[nodiscard]] const Fragments& operator[](ItemId item) const { return fragments_[item - first_]; }
  /// What the root of a new document in the same version declares.
  [[nodiscard]] const std::vector<NamespaceDeclaration>& root_bindings() const { return root_bindings_; }

 private:
  void add(const Item& item, NamespaceContext context, std::string declarations);
  [[nodiscard]] NameTest resolved(const Item& item, NameTest name, const NamespaceContext& context) const;
  [[nodiscard]] bool is_foreign(NamespaceContext context) const;
  void add_inside(const Item& item, const NamespaceContext& context);

  const Plan& plan_;
  std::vector<NamespaceDeclaration> root_bindings_;
  Arena arena_;
  ItemId first_ = 0;
  std::vector<Fragments> fragments_;                            ///< from that item on
  std::vector<std::optional<NamespaceContext>> loop_contexts_;  ///< by level, for its `$like`
};

/// What the root declares: the mapping's namespaces, and any other that a written name is in. `context` binds nothing
/// yet, and gives the version.
[[nodiscard]] std::vector<NamespaceDeclaration> bindings_for_root(const Plan& plan, NamespaceContext context = {});

/// "p:" or "" for `name`. If that takes a declaration, it is added to `context` and `declarations`.
std::string qualifier(const NameTest& name, bool is_attribute, NamespaceContext& context, std::string& declarations);

[[nodiscard]] const NameTest& nil_attribute();
[[nodiscard]] bool is_xsi_attribute(const Item& item, std::string_view local);
/// True if the item's value is a name whose prefix means what it does on the root of a new document.
[[nodiscard]] bool writes_qnames(const Plan& plan, const Item& item);

/// What a `$name` value picks among the names of `step`.
struct PickedName {
  std::size_t index = 0;
  std::string_view local;
};
[[nodiscard]] std::optional<PickedName> pick_name(const Step& step, std::string_view name);

}  // namespace xmlmap::building
