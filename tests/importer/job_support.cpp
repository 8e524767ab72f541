#include "tests/importer/job_support.hpp"

#include <boost/test/unit_test.hpp>

#include <cstdlib>

#include "importer/script/words.hpp"

namespace xmlmap::test::talend {

using importing::parts_of;

std::string tag(const std::string& name, const Pairs& attributes, const std::string& inside) {
  std::string xml = '<' + name;
  for (const auto& [key, value] : attributes) {
    xml.append(" ").append(key).append("=\"");
    for (const char byte : value) {
      xml += std::string_view("<&\"\n").find(byte) == std::string_view::npos ? std::string{byte}
                                                                             : "&#" + std::to_string(byte) + ';';
    }
    xml += '"';
  }
  return xml + '>' + inside + "</" + name + ">\n";
}

std::string schema(const std::vector<std::string>& columns, const std::string& name, const std::string& connector) {
  std::string inside;
  for (const std::string& column : columns) {
    const std::vector<std::string> parts = parts_of(column, ":");
    inside += tag("column", {{"name", parts[0]},
                             {"type", "id_" + (parts.size() > 1 ? parts[1] : "String")},
                             {"pattern", parts.size() > 2 ? '"' + parts[2] + '"' : ""}});
  }
  return tag("metadata", {{"connector", connector}, {"name", name}}, inside);
}

std::string table(const std::string& name, const std::string& columns, const std::vector<std::string>& rows) {
  const std::vector<std::string> keys = parts_of(columns, "|");
  std::string inside;
  for (const std::string& row : rows) {
    std::vector<std::string> cells = parts_of(row, "|");
    cells.resize(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      inside += tag("elementValue", {{"elementRef", keys[i]}, {"value", cells[i]}});
  }
  return tag("elementParameter", {{"name", name}}, inside);
}

std::string component(const std::string& name, const Pairs& options, const std::string& inside) {
  std::string parameters = tag("elementParameter", {{"name", "UNIQUE_NAME"}, {"value", name}});
  for (const auto& [option, value] : options)
    parameters += tag("elementParameter", {{"name", option}, {"value", value}});
  return tag("node", {{"componentName", name.substr(0, name.rfind('_'))}}, parameters + inside);
}

std::string flow(const std::string& label, const std::string& source, const std::string& target,
                 const std::string& connector) {
  return tag("connection", {{"connectorName", connector},
                            {"label", label},
                            {"metaname", label},
                            {"lineStyle", "0"},
                            {"source", source},
                            {"target", target}});
}

std::string then(const std::string& source, const std::string& target) {
  return tag("connection",
             {{"connectorName", "SUBJOB_OK"}, {"lineStyle", "1"}, {"source", source}, {"target", target}});
}

std::string csv_input(const std::string& name, const std::string& file, const std::vector<std::string>& columns) {
  return component(name, {{"FILENAME", '"' + file + '"'}}, schema(columns));
}

std::string csv_output(const std::string& label, const std::string& source, const std::string& connector) {
  const std::string name = "tFileOutputDelimited_" + label;
  return component(name, {{"FILENAME", '"' + label + ".csv\""}}) + flow(label, source, name, connector);
}

std::string node(const std::string& name, Pairs settings, const std::string& inside) {
  settings.emplace_back("name", name);
  return tag("children", settings, inside);
}

std::string column(const std::string& name, const std::string& expression) {
  return tag("nodes", {{"name", name}, {"expression", expression}});
}

std::string document(const std::string& root) { return tag("nodes", {{"name", "doc"}, {"type", "id_Document"}}, root); }

std::string document_input(const std::string& name, const std::string& file, Pairs options) {
  options.insert(options.end(), {{"FILENAME", '"' + file + '"'}, {"LOOP_QUERY", R"("/")"}});
  return component(name, options, schema({"doc:Document"}) + table("MAPPING", "QUERY|NODECHECK", {R"("."|true)"}));
}

std::string mapper(const std::string& tables, const Pairs& reader_options) {
  const std::string tree = node("d", {},
                                node("at", {{"nodeType", "ATTRIBUT"}}) + node("a", {{"loop", "true"}, {"id", "A"}}) +
                                    node("b", {{"loop", "true"}, {"optional", "true"}, {"id", "B"}}));
  return document_input("tFileInputXML_1", "in.xml", reader_options) +
         component("tXMLMap_1", {}, tag("nodeData", {}, tag("inputTrees", {{"name", "in"}}, document(tree)) + tables)) +
         flow("in", "tFileInputXML_1", "tXMLMap_1");
}

std::string follows(const std::string& loops) {
  return tag("inputLoopNodesTables", {{"id", "of " + loops}, {"inputloopnodes", loops}});
}

Scratch::Outcome JobFolder::import(const std::string& parts) const {
  const std::string context =
      tag("context", {{"name", "Default"}}, tag("contextParameter", {{"name", "folder"}, {"value", "here"}}));
  write("depot_0.1.item",
        tag("t:ProcessType", {{"xmlns:t", "urn:talend"}, {"defaultContext", "Default"}}, context + parts));
  // They are the seeds of scripts/fuzz.
  if (const char* folder = std::getenv("XMLMAP_KEEP_JOBS")) {
    static int kept = 0;
    std::filesystem::copy(path("depot_0.1.item"), std::filesystem::path(folder) / (std::to_string(++kept) + ".item"));
  }
  return run("xmlmap import depot_0.1.item -o job");
}

Scratch::Outcome JobFolder::import_and_run(const std::string& parts, const std::string& arguments) const {
  const Outcome imported = import(parts);
  BOOST_TEST_REQUIRE(imported.status == 0, imported.err);
  Outcome ran = run("sh job/run.sh " + arguments);
  BOOST_TEST_REQUIRE(ran.status == 0, ran.err);
  return ran;
}

std::string JobFolder::compact(const std::string& name) const {
  std::string xml;
  for (const std::string& line : parts_of(read(name), "\n")) {
    if (!line.starts_with("<?xml ")) xml += importing::stripped(line);
  }
  return xml;
}

std::string JobFolder::mappings() const { return run("cd job && LC_ALL=C ls *.yaml | tr '\\n' ' '").out; }

}  // namespace xmlmap::test::talend
