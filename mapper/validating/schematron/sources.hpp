#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/xpath/tree/document.hpp"

namespace xmlmap::validating::schematron {

inline constexpr std::string_view schematron_namespace = "http://purl.oclc.org/dsdl/schematron";
inline constexpr std::string_view xslt_namespace = "http://www.w3.org/1999/XSL/Transform";

struct SourceFile {
  std::filesystem::path path;
  xpath::Document tree;
};

/// An element or a text in a file of rules.
struct SourceNode {
  const SourceFile* file = nullptr;
  xpath::NodeIndex index = 0;

  [[nodiscard]] bool is_text() const { return file->tree.kind(index) == xpath::NodeKind::text; }
  [[nodiscard]] const xpath::NodeName& name() const { return file->tree.name(index); }
  [[nodiscard]] std::string_view text() const { return file->tree.text(index); }
  /// True for Schematron's element of that name.
  [[nodiscard]] bool is(std::string_view local) const;
  [[nodiscard]] bool is_xslt() const { return name().uri == xslt_namespace; }
  [[nodiscard]] bool is_xslt(std::string_view local) const { return is_xslt() && name().local() == local; }

  [[nodiscard]] std::optional<std::string_view> attribute(std::string_view qualified) const;
  /// An attribute without outer white space; empty if it is absent.
  [[nodiscard]] std::string token(std::string_view qualified) const;
  /// The same, but it must not be empty.
  [[nodiscard]] std::string required(std::string_view qualified) const;
  /// Its elements and texts.
  [[nodiscard]] std::vector<SourceNode> content() const;
  [[nodiscard]] SourceNode parent() const { return {file, file->tree.parent(index)}; }

  [[nodiscard]] Place place() const { return {file->path.string(), file->tree.source(index).line}; }
  [[noreturn]] void fail(std::string cause, std::string hint = {}) const;
  /// Fails since the element may not stand here, or is not supported.
  [[noreturn]] void refuse() const;

  friend bool operator==(const SourceNode&, const SourceNode&) = default;
};

/// The files of one rule set, and those that its rules read. Each is read once, and lasts as long as this.
class Sources {
 public:
  /// Throws a mapping error if the file cannot be read.
  Sources(const std::filesystem::path& file, const Limits& limits);

  [[nodiscard]] SourceNode root() const { return {main_, main_->tree.root_element()}; }
  /// The elements of Schematron and XSLT inside `parent`, with those of other files in place of what includes them.
  [[nodiscard]] std::vector<SourceNode> children_of(SourceNode parent);

  /// A file in the folder of one of the rule files, or below it. A relative `uri` starts in those folders, or in
  /// `base` if that is given. Throws `XPathError`. Any thread, once the includes are read.
  [[nodiscard]] const xpath::Document& document(std::string_view uri,
                                                const std::optional<std::filesystem::path>& base = {});
  /// Those that were read so far.
  [[nodiscard]] std::vector<std::string> files();

 private:
  const SourceFile& read(const std::filesystem::path& file);
  const SourceFile& read_rules(const std::filesystem::path& file, const Place& asked_at);
  [[nodiscard]] SourceNode included_by(SourceNode include);
  void add_expanded(SourceNode node, std::vector<SourceNode>& out, std::size_t depth);

  Limits limits_;
  std::map<std::filesystem::path, std::unique_ptr<SourceFile>> files_;  ///< by their canonical paths
  std::vector<std::filesystem::path> folders_;                          ///< of the rule files, canonical
  const SourceFile* main_;
  std::size_t expanded_ = 0;

  std::mutex mutex_;
  std::map<std::string, const xpath::Document*, std::less<>> documents_;  ///< by the URIs that had no base
};

/// With runs of white space as one space, and none at either end.
[[nodiscard]] std::string normalized_space(std::string_view text);
[[nodiscard]] std::vector<std::string> words_of(std::string_view text);

}  // namespace xmlmap::validating::schematron
