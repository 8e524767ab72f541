#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/xml/events.hpp"
#include "io/xml/libxml/dtd.hpp"
#include "io/xml/scanner/literal.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// The two things that came next the last times the scanner was at some place. Neither is ever null.
template <class Known>
struct Guesses {
  Known* first;
  Known* second;

  Guesses() : first(&nothing), second(&nothing) {}
  void learn(Known& next) {
    if (first != &next) second = first;
    first = &next;
  }

  static Known nothing;
};

template <class Known>
Known Guesses<Known>::nothing;

/// An attribute name or a namespace declaration, and how it was last written on its tag.
struct KnownAttribute : XmlName {
  Literal opening;                ///< ` name="`, or all of a declaration
  std::uint32_t declaration = 0;  ///< which of its tag's it is, counting from 1
  Guesses<KnownAttribute> next;
  /// The first attribute of the tag with this local name and namespace, which is what may stand there only once.
  KnownAttribute* namesake = this;
  std::uint64_t last_element = 0;
};

/// A tag, and how it was last written.
struct KnownTag : Tag {
  Literal opening;  ///< indentation and `<name`
  Literal closing;  ///< `</name>`
  Literal indented_closing;
  Guesses<KnownTag> first_child;
  Guesses<KnownTag> next_sibling;
  Guesses<KnownAttribute> first_attribute;
  bool was_leaf = false;
  bool may_be_bare = true;                            ///< `<name>` says all: it has neither declarations nor `rules`
  std::optional<std::uint32_t> written_declarations;  ///< unset until a start tag has been read to its end
  bool has_additions = false;                         ///< it has `rules` or `assumed_declarations`
  std::uint32_t assumed_declarations = 0;  ///< the last of its declarations: for prefixes that it uses but lacks
  const AttributeRules* rules = nullptr;   ///< from the DTD

  KnownTag* outer = nullptr;  ///< `parent`, or the document for the root
  std::size_t depth = 0;
};

/// The tags of a document, each with its names resolved once. One thread.
class TagTree {
 public:
  /// Forgets all tags. The top then stands for the document, or for an element at `depth` with `bindings` in scope.
  void reset(std::shared_ptr<const Dtd> dtd, std::size_t depth = 0, std::vector<NamespaceDeclaration> bindings = {});
  /// As `Prolog::host`, for the tags that are made from now on.
  void set_host(const Tag* host) { host_ = host; }
  [[nodiscard]] KnownTag& top() { return *top_; }
  /// True if the tags are right for a document with this DTD too.
  [[nodiscard]] bool follows(const std::shared_ptr<const Dtd>& dtd) const;

  /// Null if the name is no qualified name or its prefix is not declared.
  [[nodiscard]] KnownTag* child(KnownTag& parent, std::string_view name,
                                std::span<const NamespaceDeclaration> declared);
  /// What `child` last returned for this parent and name, whatever its declarations; null if that is forgotten.
  [[nodiscard]] KnownTag* recall(const KnownTag& parent, std::string_view name) {
    KnownTag* const tag = recent_[place_of(parent, name)];
    return tag != nullptr && tag->outer == &parent && tag->qualified == name ? tag : nullptr;
  }
  [[nodiscard]] KnownAttribute* attribute(KnownTag& tag, std::string_view name);
  [[nodiscard]] KnownAttribute& declaration(KnownTag& tag, std::uint32_t number);

  /// Does to `attributes` what the tag's `rules` say, and returns how many bytes that added. `fail` must throw; it is
  /// given a default's name whose prefix is not declared.
  std::size_t apply_rules(KnownTag& tag, std::vector<Attribute>& attributes, Arena& arena,
                          const std::function<void(std::string_view)>& fail);

  /// Keeps memory bounded: if there are very many tags, forgets all but `open` and those around it.
  void trim(KnownTag& open);

 private:
  [[nodiscard]] std::size_t place_of(const KnownTag& parent, std::string_view name) const {
    auto hash = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(&parent));
    for (const char c : name) hash = hash * 33 + c;
    return (hash * 0x9E37'79B9'7F4A'7C15 >> 40) & (recent_.size() - 1);
  }
  void start_key(const KnownTag& owner, std::string_view name);

  std::shared_ptr<const Dtd> dtd_;
  const Tag* host_ = nullptr;
  std::unique_ptr<KnownTag> top_ = std::make_unique<KnownTag>();
  std::unordered_map<std::string, std::unique_ptr<KnownTag>> tags_;
  std::unordered_map<std::string, std::unique_ptr<KnownAttribute>> attributes_;
  std::unordered_map<std::string, KnownAttribute*> namesakes_;
  std::vector<KnownTag*> recent_ = std::vector<KnownTag*>(64);  ///< it grows with `tags_`
  std::string key_;
};

/// How the tag last started: `<name`, after the indentation that tells it from a namesake at another depth.
[[nodiscard]] std::string start_of(const KnownTag& tag);

/// The URI that `prefix` has inside `tag`; "" for no default namespace.
[[nodiscard]] std::optional<std::string_view> namespace_of(const Tag& tag, std::string_view prefix);

/// All bindings in scope inside `tag`, by prefix.
[[nodiscard]] std::vector<NamespaceDeclaration> bindings_in(const Tag& tag);

}  // namespace xmlmap
