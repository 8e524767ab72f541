#include "importer/script/build.hpp"

#include <fmt/core.h>

namespace xmlmap::importing {

Run Build::start_run(Script& script) const {
  Run run{.command = "build", .goes_on = source->goes_on};
  if (is_direct) {
    run.inputs = {ShellWord::literal(source->loops.front() + '=') + source->file.made()};
  } else {
    run = source->start_run(script);
    run.command = "convert";
  }
  run.mappings.push_back(script.save(mapping));
  return run;
}

Rows rows_of_documents(Script& script, const std::string& label, const Build& build, const FlowColumn& column) {
  Names names;
  TextTable table;
  Build maker = build;
  std::vector<FlowColumn> columns{column};
  for (const auto& [name, value] : build.kept) {
    table.fields.push_back({names.fresh(name), value.kind});
    maker.mapping.yaml["embedded"]["keep"].add(declared(name, value.kind));
    columns.push_back({{name}, {name, value.kind}});
  }
  table.fields.push_back({names.fresh("document_text")});
  columns[0].value = {table.fields.back().name, TypeKind::xml, false};
  maker.mapping.yaml["embedded"]["column"] = table.fields.back().name;
  maker.mapping.yaml["xml"]["declaration"] = "false";

  const ShellWord file = script.temporary_file(label, "csv");
  const auto add_commands = [&script, maker, file] {
    Run run = maker.start_run(script);
    run.output = file;
    script.add_run(run);
  };
  Rows rows = rows_of(label, {label + "_documents", {file, add_commands}, std::move(table), std::move(names)});
  rows.columns = std::move(columns);
  if (build.kept.empty()) rows.documents = std::make_shared<Build>(build);
  return rows;
}

Build documents_in(Script& script, const Rows& rows, const FlowColumn& column) {
  if (rows.documents) return *rows.documents;
  script.note("A document that is copied loses what stands outside its root, such as a DOCTYPE.");
  Build build{{rows.label, fmt::format("Writes the documents of {}.", rows.label)}, rows.source};
  YamlDraft& root = build.mapping.yaml["tree"]["*"];
  root["$loop"] = add_table(rows, {{"document", column.value}});
  root["$column"] = "document xml";
  return build;
}

}  // namespace xmlmap::importing
