#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/build.hpp"
#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

/// File contents by name, such as "orders.csv"; "in.txt" is a multi-record file.
using TableFiles = std::map<std::string, std::string>;

/// Builds in a scratch folder, into out.xml unless told otherwise.
class Building {
 public:
  /// Unless the mapping has `xml:`, documents are compact and have no declaration.
  explicit Building(std::string yaml) : yaml_(std::move(yaml)) {
    if (!contains(yaml_, "\nxml:")) yaml_ += "\nxml: {indent: 0, declaration: false}\n";
  }

  void run(const TableFiles& tables, const std::string& output) {
    const std::string folder = "in" + std::to_string(runs_++) + "/";
    for (const auto& [name, content] : tables) scratch.write(folder + name, content);
    const std::vector<std::string> inputs = {scratch.path(tables.contains("in.txt") ? folder + "in.txt" : folder)};
    summary = build(mapping(), inputs, {scratch.path(output)}, options);
  }

  /// The document, without its last line break.
  std::string xml(const TableFiles& tables) {
    run(tables, "out.xml");
    const std::string document = scratch.read("out.xml");
    return document.ends_with('\n') ? document.substr(0, document.size() - 1) : document;
  }
  std::string appended(const std::string& document, const TableFiles& tables) {
    scratch.write("out.xml", document);
    options.append = true;
    return xml(tables);
  }
  Error error(const TableFiles& tables, const std::string& output = "out.xml") {
    return error_of([&] { run(tables, output); });
  }

  Building& with_rejects() {
    options.rejects = scratch.path("rejects.csv");
    return *this;
  }
  /// The line, table and column of each reject, as in "3,lines,qty;".
  [[nodiscard]] std::string rejects() const {
    return scratch.run("tail -n +2 rejects.csv | cut -d, -f2-4 | tr '\\n' ';'").out;
  }

  [[nodiscard]] Mapping mapping() const { return parse_mapping(yaml_, scratch.path("m.yaml")); }

  Scratch scratch;
  BuildOptions options;
  Summary summary;

 private:
  std::string yaml_;
  int runs_ = 0;
};

inline std::string built(const std::string& yaml, const TableFiles& tables) { return Building(yaml).xml(tables); }

}  // namespace xmlmap::test
