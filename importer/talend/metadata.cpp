#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "importer/script/words.hpp"
#include "importer/talend/job.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::importing {
namespace {

std::string as_java(std::string text) {
  boost::replace_all(text, "\\", "\\\\");
  boost::replace_all(text, "\"", "\\\"");
  return '"' + text + '"';
}

void find_features(const Element& element, std::vector<Column>& columns) {
  if (!element["talendType"].empty()) {
    Element column = element;
    column.attributes["name"] = element["label"];
    column.attributes["type"] = element["talendType"];
    columns.push_back(column_of(column));
  }
  for (const Element& child : element.children) find_features(child, columns);
}

void describe_reader(const Element& loop, Component& xml, Job& job) {
  xml.type = "tFileInputXML";
  xml.values["LOOP_QUERY"] = as_java(loop["AbsoluteXPathQuery"]);
  std::vector<Column>& columns = xml.schemas.front().columns;
  const bool has_schema = !columns.empty();
  for (const Element* target : loop.all("schemaTargets")) {
    xml.tables["MAPPING"].push_back({{{"QUERY", as_java((*target)["RelativeXPathQuery"])}}});
    if (!has_schema) columns.push_back({(*target)["TagName"]});
  }
  if (whole_number(loop["LimitBoucle"]) > 0) {
    job.notes.push_back(
        fmt::format("The wizard's loop limit of {} is not applied: all rows are read.", loop["LimitBoucle"]));
  }
}

void describe_writer(const Element& connection, Component& xml) {
  xml.type = "tAdvancedFileOutputXML";
  xml.values["TRIM"] = "false";
  for (const char* table : {"ROOT", "GROUP", "LOOP"}) {
    for (const Element* node : connection.all(lower_case(table))) {
      const bool is_element = (*node)["Attribute"] == "main" || (*node)["Attribute"] == "branch";
      const std::string path = (*node)["XMLPath"];
      xml.tables[table].push_back({{{"PATH", is_element ? path : path.substr(path.find_last_of("/@") + 1)},
                                    {"COLUMN", (*node)["RelatedColumn"]},
                                    {"VALUE", (*node)["DefaultValue"]},
                                    {"ATTRIBUTE", (*node)["Attribute"]},
                                    {"ORDER", (*node)["Order"]}}});
    }
  }
}

}  // namespace

Job job_of_metadata(const Element& root, const Element& connection) {
  const std::string name = identifier(connection[connection["label"].empty() ? "name" : "label"]);
  const Element* loop = connection["inputModel"] == "false" ? nullptr : connection.child("schema");
  Job job;
  Component xml{{{{"FILENAME", loop ? "context.input" : "context.output"}, {"DIE_ON_ERROR", "true"}}}, name};
  xml.values["ENCODING"] = as_java(connection["Encoding"].empty() ? "UTF-8" : connection["Encoding"]);
  find_features(root, xml.schemas.emplace_back().columns);
  if (loop) {
    describe_reader(*loop, xml, job);
  } else {
    describe_writer(connection, xml);
  }

  Component csv = xml;
  csv.name = name + "_csv";
  csv.type = loop ? "tFileOutputDelimited" : "tFileInputDelimited";
  csv.values = {{"FILENAME", loop ? "context.output" : "context.input"},
                {"DIE_ON_ERROR", "true"},
                {"ENCODING", as_java("UTF-8")},
                {"FIELDSEPARATOR", as_java(",")},
                {"CSV_OPTION", "true"},
                {loop ? "INCLUDEHEADER" : "HEADER", loop ? "true" : "1"}};
  job.components = loop ? std::vector{xml, csv} : std::vector{csv, xml};
  job.connections = {{.label = "rows", .source = job.components[0].name, .target = job.components[1].name}};
  const std::string xml_file = connection[loop ? "XmlFilePath" : "outputFilePath"];
  job.variables = {{"input", loop ? xml_file : name + ".csv"}, {"output", loop ? name + ".csv" : xml_file}};
  job.variable_types = {{"input", "String"}, {"output", "String"}};
  return job;
}

}  // namespace xmlmap::importing
