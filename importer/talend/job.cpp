#include "importer/talend/job.hpp"

#include <boost/algorithm/hex.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "importer/java/java_syntax.hpp"
#include "importer/script/words.hpp"
#include "model/error.hpp"

namespace xmlmap::importing {
namespace {

std::string java_type(const std::string& talend_type) {
  return talend_type.starts_with("id_") ? talend_type.substr(3) : "String";
}

std::string value_of_cell(const Element& cell, const std::string& source) {
  if (!cell.is("hexValue")) return cell["value"];
  try {
    return boost::algorithm::unhex(cell["value"]);
  } catch (const boost::algorithm::hex_decode_error&) {
    throw Error(ErrorCode::malformed, {source}, in_quotes(cell["value"]) + " is not hexadecimal");
  }
}

std::vector<Options> read_table(const Element& parameter, const std::string& source) {
  std::vector<Options> rows;
  for (const Element* cell : parameter.all("elementValue")) {
    const std::string column = (*cell)["elementRef"];
    if (rows.empty() || rows.back().values.contains(column)) rows.emplace_back();
    rows.back().values[column] = value_of_cell(*cell, source);
  }
  return rows;
}

std::string in_camel_case(const std::string& name) {
  std::string camel;
  for (std::string part : parts_of(name, "-")) {
    if (!camel.empty() && !part.empty()) part[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(part[0])));
    camel += part;
  }
  return camel;
}

/// Before version 4 a tMap kept its tables in a document of their own, with elements where there are now attributes.
Element in_present_form(const Element& old) {
  Element element{.name = old.name == "metadata-table-entries" ? "mapperTableEntries"
                          : old.name == "vars-tables"          ? "varTables"
                                                               : in_camel_case(old.name)};
  for (const auto& [name, value] : old.attributes) element.attributes[in_camel_case(name)] = value;
  for (const Element& child : old.children) {
    if (child.children.empty()) {
      element.attributes[in_camel_case(child.name)] = child.text;
    } else {
      element.children.push_back(in_present_form(child));
    }
  }
  return element;
}

Component read_component(const Element& node, const std::string& source, const Limits& limits) {
  Component component;
  component.type = node["componentName"];
  for (const Element* parameter : node.all("elementParameter")) {
    component.values[(*parameter)["name"]] = (*parameter)["value"];
    if (!parameter->children.empty()) component.tables[(*parameter)["name"]] = read_table(*parameter, source);
  }
  component.name = component.raw("UNIQUE_NAME");
  for (const Element* metadata : node.all("metadata")) {
    FlowSchema schema{(*metadata)["name"], (*metadata)["label"],
                      (*metadata)["connector"] == "REJECT" ? "REJECT" : "FLOW"};
    for (const Element* column : metadata->all("column")) schema.columns.push_back(column_of(*column));
    component.schemas.push_back(std::move(schema));
  }
  if (const Element* map = node.child("nodeData")) {
    component.map = *map;
  } else if (component.type == "tMap" && !node["stringData"].empty()) {
    component.map = in_present_form(read_elements(node["stringData"], source, limits));
  }
  return component;
}

bool is_switched_off(const Element& element) {
  return std::ranges::any_of(element.children, [](const Element& parameter) {
    return parameter["name"] == "ACTIVATE" && parameter["value"] == "false";
  });
}

Connection read_connection(const Element& link) {
  const std::string style = link["lineStyle"];
  const bool has_rows = style.empty() || style == "0" || style == "8" || style == "10";
  using enum Connection::Kind;
  return {.kind = has_rows                       ? rows
                  : style == "1" || style == "3" ? on_success
                                                 : other,
          .connector = link["connectorName"],
          .label = link["label"],
          .source = link["source"],
          .target = link["target"],
          .schema = link["metaname"],
          .order = whole_number(link[has_rows ? "mergeOrder" : "outputId"]).value_or(0)};
}

void read_context(const Element& root, Job& job) {
  for (const Element* context : root.all("context")) {
    if ((*context)["name"] != root["defaultContext"] && root.all("context").size() > 1) continue;
    for (const Element* variable : context->all("contextParameter")) {
      const std::string name = (*variable)["name"];
      std::string value = (*variable)["value"];
      if (name != identifier(name) || !job.variable_types.emplace(name, java_type((*variable)["type"])).second)
        continue;
      if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) value = value.substr(1, value.size() - 2);
      if (job.variable_types[name] == "Password") {
        job.notes.push_back(fmt::format("The password {} has no default here; pass it to run.sh.", name));
        value.clear();
      }
      job.variables.emplace_back(name, value);
    }
  }
}

/// An item's file is called NAME_VERSION.item.
std::string job_name(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  const std::size_t mark = stem.find_last_not_of("0123456789.");
  const bool has_version = mark != std::string::npos && stem[mark] == '_' && stem.find('.', mark) != std::string::npos;
  return has_version ? stem.substr(0, mark) : stem;
}

}  // namespace

TypeKind Column::kind() const {
  if (has_word("String Character Object Directory File Password", type)) return TypeKind::text;
  if (has_word("Integer Long Short Byte", type)) return TypeKind::integer;
  if (has_word("Float Double", type)) return TypeKind::floating;
  if (type == "BigDecimal") return TypeKind::decimal;
  if (type == "Boolean") return TypeKind::boolean;
  if (type == "Date") return TypeKind::datetime;
  if (type == "Document") return TypeKind::xml;
  throw Untranslatable(fmt::format("the column {} has the type {}", name, type));
}

std::string Column::date_pattern() const { return stripped(pattern).empty() ? "dd-MM-yyyy" : java_constant(pattern); }

Column column_of(const Element& element) {
  return {.name = element["name"],
          .type = java_type(element["type"]),
          .nullable = element["nullable"] != "false",
          .pattern = element["pattern"],
          .default_value = stripped(element["defaultValue"]),
          .precision = whole_number(element["precision"])};
}

std::string Options::raw(const std::string& name) const {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

bool Options::is_on(const std::string& name, bool by_default) const {
  return raw(name).empty() ? by_default : raw(name) == "true";
}

std::string Options::text(const std::string& name, const std::string& by_default) const {
  const std::string java = stripped(raw(name));
  if (java.empty()) return by_default;
  if (java == R"(""")") return "\"";
  try {
    return java_constant(java);
  } catch (const Untranslatable& fault) {
    throw Untranslatable(fmt::format("{} is {}: {}", name, java, fault.what()));
  }
}

std::optional<std::size_t> Options::count(const std::string& name) const {
  const std::string digits = text(name);
  if (digits.empty() || digits.starts_with('-')) return std::nullopt;
  if (const std::optional<long long> number = whole_number(digits)) return *number;
  throw Untranslatable(fmt::format("{} is {}, which is no number", name, raw(name)));
}

void Options::refuse_if_on(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    if (is_on(name)) throw Untranslatable(fmt::format("the option {} has no counterpart", name));
  }
}

const std::vector<Options>& Component::table(const std::string& table_name) const {
  static const std::vector<Options> no_rows;
  const auto found = tables.find(table_name);
  return found == tables.end() ? no_rows : found->second;
}

const std::vector<Column>& Component::columns(const std::string& connector) const {
  const auto found = std::ranges::find(schemas, connector, &FlowSchema::connector);
  if (found == schemas.end() || found->columns.empty()) throw Untranslatable("it has no schema");
  return found->columns;
}

const FlowSchema* Component::schema(const std::string& wanted) const {
  auto found = std::ranges::find(schemas, wanted, &FlowSchema::name);
  if (found == schemas.end()) found = std::ranges::find(schemas, wanted, &FlowSchema::label);
  return found == schemas.end() ? nullptr : &*found;
}

Job read_job(const Element& root, const std::filesystem::path& file, const Limits& limits) {
  Job job;
  read_context(root, job);
  if (job.variable_types.emplace("jobName", "String").second) job.variables.emplace_back("jobName", job_name(file));
  if (job.variable_types.emplace("pid", "String").second) job.variables.emplace_back("pid", "0");
  for (const Element* settings : root.all("parameters"))
    job.loads_context |= read_component(*settings, file, limits).is_on("IMPLICIT_TCONTEXTLOAD");
  for (const Element* node : root.all("node")) {
    if (!is_switched_off(*node)) job.components.push_back(read_component(*node, file, limits));
  }
  const auto is_known = [&](const std::string& name) {
    return std::ranges::count(job.components, name, &Component::name) == 1;
  };
  for (const Component& component : job.components) {
    if (!is_known(component.name))
      throw Error(ErrorCode::malformed, {file}, "two components are called " + in_quotes(component.name));
  }
  for (const Element* link : root.all("connection")) {
    const Connection connection = read_connection(*link);
    if (!is_switched_off(*link) && is_known(connection.source) && is_known(connection.target)) {
      job.connections.push_back(connection);
    }
  }
  std::ranges::stable_sort(job.connections, {}, &Connection::order);
  return job;
}

}  // namespace xmlmap::importing
