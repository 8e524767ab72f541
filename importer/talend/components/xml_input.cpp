#include "importer/talend/components/xml_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "importer/talend/components/xpath_tokens.hpp"
#include "importer/talend/translation.hpp"

namespace xmlmap::importing {
namespace {

/// An XPath expression, looked at only as far as its place in the tree needs.
struct Query {
  explicit Query(const std::string& xpath) : text(without_talend_prefixes(stripped(xpath))) {
    const std::vector<XPathToken> tokens = xpath_tokens(text);
    int depth = 0;
    steps.emplace_back();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const XPathToken& token = tokens[i];
      if (token.is("]") || token.is(")")) --depth;
      if (depth == 0) classify(token);
      if (depth == 0 && (token.is("/") || token.is("//"))) {
        steps.emplace_back(token.is("//") ? "//" : "");
      } else {
        const char* start = token.text.data() - (token.kind == XPathToken::Kind::variable ? 1 : 0);
        const char* end = i + 1 < tokens.size() && depth > 0 ? tokens[i + 1].text.data() : token.text.end();
        steps.back().append(start, end);
      }
      if (token.is("[") || token.is("(")) ++depth;
    }
    std::erase_if(steps, [](const std::string& step) { return step.empty() || step == "."; });
  }

  [[nodiscard]] bool gives_elements() const {
    return gives_nodes && (steps.empty() || !(steps.back().starts_with('@') || steps.back().ends_with(')')));
  }

  std::string text;
  std::vector<std::string> steps;
  bool gives_nodes = true;
  bool goes_down = true;  ///< the tree can hold it as a path

 private:
  /// Talend binds fn to the functions, and pre0 to the default namespace.
  static std::string without_talend_prefixes(const std::string& xpath) {
    std::string plain;
    const char* copied = xpath.data();
    for (const XPathToken& token : xpath_tokens(xpath)) {
      const std::string_view prefix = token.kind == XPathToken::Kind::function ? "fn:" : "pre0:";
      if (!token.text.starts_with(prefix)) continue;
      plain.append(copied, token.text.data());
      copied = token.text.data() + prefix.size();
    }
    return plain + copied;
  }

  void classify(const XPathToken& token) {
    using enum XPathToken::Kind;
    const bool is_node_test = token.kind == function && has_word("text node comment", token.text);
    if ((token.kind == function && !is_node_test) || token.kind == literal || token.kind == number ||
        (token.kind == operation && token.text != "|")) {
      gives_nodes = false;
    }
    if (!gives_nodes || is_node_test || token.kind == operation || token.is("..") || token.is("::") || token.is("(") ||
        (token.text == "*" && steps.back() == "@") || (token.text == "@" && steps.back() == "//")) {
      goes_down = false;
    }
  }
};

/// The element of a loop, to which queries are added.
class QueryLoop {
 public:
  QueryLoop(Source& source, const std::string& xpath, const std::string& name) : path_(xpath) {
    if (!path_.goes_down) throw Untranslatable("the loop " + xpath + " is no path that only goes down");
    node_ = &source.mapping.yaml["tree"].at(path_.steps.empty() ? std::vector<std::string>{"*"} : path_.steps);
    if (node_->has("$loop")) throw Untranslatable("two schemas have the loop " + xpath);
    table = source.add_loop(*node_, name);
  }

  [[nodiscard]] bool selects_root(const std::string& xpath) const {
    const bool is_root =
        path_.steps.empty() || (path_.steps.size() == 1 && path_.steps[0].find_first_of("[/") == std::string::npos);
    return is_root && Query(xpath).steps.empty();
  }

  /// Talend takes the first of several matches.
  void add(const std::string& xpath, const std::string& declaration) {
    Query query(xpath);
    const bool is_absolute = query.text.starts_with('/');
    if (query.steps.empty() && (is_absolute || path_.steps.empty())) query = Query(path_.steps.empty() ? "." : "/*");
    // A loop on the document is drawn on the root, one level further in.
    if (path_.steps.empty() && !is_absolute && !query.steps.empty()) {
      if (!query.goes_down) throw Untranslatable("under the loop /, the query " + xpath + " must start with /");
      query = Query('/' + query.text);
    }
    if (query.goes_down && !query.text.starts_with('/') && !node_->at(query.steps).has("$column")) {
      YamlDraft& node = node_->at(query.steps);
      node["$column"] = declaration;
      if (!query.steps.empty() && !(query.steps.size() == 1 && query.text.starts_with('@'))) node["$many"] = "first";
      return;
    }
    (*node_)["$xpath"][declaration] = query.gives_nodes ? '(' + query.text + ")[1]" : query.text;
  }

  std::string table;

 private:
  Query path_;
  YamlDraft* node_ = nullptr;
};

void match_names_as_talend_does(const Component& component, Source& source) {
  source.mapping.yaml["namespaces"] = component.is_on("IGNORE_NS") ? "ignore" : "as-written";
}

std::shared_ptr<Source> xml_file_of(const Translation& translation) {
  const Component& component = translation.component;
  if (component.encoding() != "UTF-8") {
    translation.script.note(fmt::format("XML is read in the encoding that it declares, where the job takes it for {}.",
                                        component.encoding()));
  }
  auto source = std::make_shared<Source>(component.name, InputFile(translation.file()));
  match_names_as_talend_does(component, *source);
  return source;
}

/// Talend's SAX mode loses white space that stands alone after an end tag. Matches overlap, hence two rounds.
std::string streamed_markup(std::string markup) {
  for (int round = 0; round < 2; ++round)
    markup = fmt::format(R"(regexp_replace({}, '(</[^>]*>|/>)\s+(<|$)', '\1\2'))", markup);
  return markup;
}

/// The text in some markup, with `separator` between its pieces if that is not empty.
std::string text_of_markup(const std::string& markup, const std::string& separator) {
  std::string text = fmt::format("regexp_replace({}, '<[^>]*>', '')", markup);
  if (!separator.empty()) {
    const std::string inner = fmt::format("regexp_replace({0}, '^{1}|{1}$', '')", markup, R"((\s*<[^>]*>\s*)+)");
    text = fmt::format(R"(regexp_replace({}, '(\s*<[^>]*>\s*)+', {}))", inner, text_literal(separator).sql);
  }
  for (const char* entity : {"'&lt;', '<'", "'&gt;', '>'", "'&amp;', '&'"})
    text = fmt::format("replace({}, {})", text, entity);
  return text;
}

/// Fills `rows.columns` from the table MAPPING. A column with no query comes from `copied`. Gives the columns' texts.
std::vector<std::string> add_queries(const Translation& translation, Rows& rows, const Rows& copied) {
  const Component& component = translation.component;
  const std::vector<Column>& columns = component.columns();
  const std::vector<Options>& queries = component.table("MAPPING");
  if (queries.size() != columns.size()) throw Untranslatable("its schema and its queries differ in number");
  QueryLoop loop(*rows.source, component.text("LOOP_QUERY"), "rows");
  rows.loops = {loop.table};
  rows.columns.clear();
  Reading reading(component);
  reading.only_text = has_reject_output(translation);
  const bool streams = component.raw("GENERATION_MODE") == "SAX";
  const bool joins_pieces = component.is_on("USE_SEPARATOR") && component.raw("GENERATION_MODE") == "Xerces";

  std::vector<std::string> texts(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    const std::string query = queries[i].text("QUERY");
    if (stripped(query).empty()) {
      const bool is_copied =
          std::ranges::any_of(copied.columns, [&](const FlowColumn& each) { return each.column.name == column.name; });
      rows.columns.push_back({column, is_copied ? copied.column(column.name).value : converted({}, column.kind())});
      continue;
    }
    std::string name = texts[i] = rows.source->names.fresh(column.name);
    if (queries[i].is_on("NODECHECK")) {
      loop.add(query, declared(name, TypeKind::xml));
      if (loop.selects_root(query) && copied.columns.empty() && columns.size() == 1) rows.whole_document = column.name;
      if (streams) name = streamed_markup(name);
    } else if (streams && column.type == "String" && stripped(query) == ".") {
      loop.add(query, declared(name, TypeKind::inner_xml));
      translation.note(column.name + " may differ in its white space, if its element has others inside.");
      name = text_of_markup(streamed_markup(name), "");
    } else if (joins_pieces && column.type == "String" && Query(query).gives_elements()) {
      loop.add(query, declared(name, TypeKind::inner_xml));
      name = text_of_markup(name, component.text("FIELD_SEPARATOR", ","));
    } else {
      loop.add(query, reading.declaration(name, column));
    }
    rows.columns.push_back({column, reading.value(name, column)});
    if (column.type == "Document")
      rows.columns.back().prolog = fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\n", component.encoding());
  }
  if (!rows.whole_document || component.count("LIMIT") == 0) rows.limit_to(component.count("LIMIT"));
  return texts;
}

Rows schema_of_multi_xml(const Component& component, const Options& entry, const FlowSchema& schema, Source& all) {
  const std::string path = entry.text("LOOP_PATH");
  QueryLoop loop(all, component.text("ROOT_LOOP_QUERY") + (path.starts_with('/') ? "" : "/") + path,
                 schema.name + "_loop");
  const std::string list = stripped(entry.raw("MAPPING"));
  const std::vector<std::string> queries = list.starts_with('"') ? java_constants(list) : parts_of(list, ",");
  if (queries.size() != schema.columns.size()) throw Untranslatable(schema.name + " has not one query for each column");
  Reading reading(component);
  reading.trims = component.is_on("TRIMALL", true);
  reading.only_text = true;
  Rows rows{.loops = {loop.table}};
  std::vector<std::string> texts;
  for (const Column& column : schema.columns) {
    texts.push_back(all.names.fresh(column.name));
    loop.add(queries[texts.size() - 1], reading.declaration(texts.back(), column));
    rows.columns.push_back({column, reading.value(texts.back(), column)});
  }
  if (!entry.is_on("CREATE_EMPTY_ROW"))
    rows.conditions.push_back(condition(fmt::format("concat({}) <> ''", joined(texts, ", "))));
  return rows;
}

}  // namespace

Rows rows_in_documents(Script& script, const std::string& reader, const Rows& input, const std::string& column,
                       const std::vector<std::string>& kept) {
  Rows rows{.label = input.label, .source = std::make_shared<Source>(reader, input.source->file)};
  Source& source = *rows.source;
  if (input.whole_document == column && !input.has_work() && kept.empty()) return rows;

  std::vector<NamedValue> values{{column + "_document", input.column(column).value}};
  for (const std::string& name : kept) values.push_back({name, input.column(name).value});
  const auto is_twice = [&](const NamedValue& one) {
    return std::ranges::count_if(values, [&](const NamedValue& other) { return other.value.sql == one.value.sql; }) > 1;
  };
  const bool is_in_file =
      input.are_fields(values) && input.source->table->text.empty() && std::ranges::none_of(values, is_twice);
  source.names.reserve(present_column);
  for (auto& [name, value] : values) name = source.names.fresh(is_in_file ? value.sql : name);
  if (!is_in_file) source.file = InputFile(store(script, input, values));

  source.mapping.yaml["embedded"]["column"] = values[0].name;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const auto& [name, value] = values[i + 1];
    source.mapping.yaml["embedded"]["keep"].add(declared(name, as_field(value.kind)));
    rows.columns.push_back(input.column(kept[i]));
    rows.columns.back().value = {name, value.kind};
  }
  return rows;
}

void read_xml_file(const Translation& translation) {
  const Component& component = translation.component;
  Rows rows{.source = xml_file_of(translation)};
  rows.source->goes_on = !has_reject_output(translation) && skips_bad_values(component, component.columns());
  const std::vector<std::string> texts = add_queries(translation, rows, {});
  give_with_rejects(translation, rows, texts);
}

void extract_xml_field(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"USE_ITEMS", "USE_XML_FIELD"});
  const Rows input = translation.input();
  const std::string field = component.raw("XMLFIELD");
  const std::vector<Options>& queries = component.table("MAPPING");
  std::vector<std::string> kept;
  for (const FlowColumn& column : input.columns) {
    const std::vector<Column>& own = component.columns();
    const std::size_t place = std::ranges::find(own, column.column.name, &Column::name) - own.begin();
    const bool is_copied =
        place < own.size() && place < queries.size() && stripped(queries[place].text("QUERY")).empty();
    if (is_copied || (column.column.name == field && has_reject_output(translation)))
      kept.push_back(column.column.name);
  }
  Rows rows = rows_in_documents(translation.script, component.name, input, field, kept);
  match_names_as_talend_does(component, *rows.source);
  rows.source->goes_on = !component.is_on("DIE_ON_ERROR");
  const Rows copied = rows;
  const std::vector<std::string> texts = add_queries(translation, rows, copied);
  rows.whole_document.reset();
  std::vector<NamedValue> extras;
  for (const FlowColumn& column : copied.columns) {
    if (column.column.name == field) extras.push_back({"errorXMLField", column.value});
  }
  give_with_rejects(translation, rows, texts, extras);
}

void read_multi_xml(const Translation& translation) {
  const Component& component = translation.component;
  const std::shared_ptr<Source> source = xml_file_of(translation);
  if (component.is_on("IGNORE_ORDER"))
    translation.note("flows that share a file keep the document's order, where Talend takes schema by schema.");
  std::map<const FlowSchema*, Rows> parts;
  for (const Options& entry : component.table("SCHEMAS")) {
    const FlowSchema* schema = component.schema(entry.raw("SCHEMA"));
    if (schema == nullptr) continue;
    parts.emplace(schema, schema_of_multi_xml(component, entry, *schema, *source));
    source->goes_on |= skips_bad_values(component, schema->columns);
  }
  // The loops may lie inside each other, and the work of a loop's own table would reach those inside it.
  source->free_loops.clear();
  for (const Connection* output : translation.outputs()) {
    const auto part = parts.find(component.schema(output->schema));
    if (part == parts.end()) continue;
    part->second.source = source;
    translation.give(*output, part->second);
  }
}

}  // namespace xmlmap::importing
