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
  QueryLoop(Rows& rows, const std::string& xpath, const std::string& name) : path_(xpath) {
    if (!path_.goes_down) throw Untranslatable("the loop " + xpath + " is no path that only goes down");
    table = rows.names.fresh_table(name);
    node_ = &rows.mapping["tree"].at(path_.steps.empty() ? std::vector<std::string>{"*"} : path_.steps);
    if (node_->has("$loop")) throw Untranslatable("two schemas have the loop " + xpath);
    (*node_)["$loop"] = table;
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

void match_names_as_talend_does(const Component& component, Rows& rows) {
  rows.mapping["namespaces"] = component.is_on("IGNORE_NS") ? "ignore" : "as-written";
  rows.goes_on = !component.is_on("DIE_ON_ERROR");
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
  QueryLoop loop(rows, component.text("LOOP_QUERY"), translation.label());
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
    std::string name = texts[i] = rows.names.fresh(column.name);
    if (queries[i].is_on("NODECHECK")) {
      loop.add(query, declared(name, TypeKind::xml));
      if (loop.selects_root(query) && copied.columns.empty() && columns.size() == 1) rows.whole_document = column.name;
      if (streams) name = streamed_markup(name);
    } else if (streams && column.type == "String" && stripped(query) == ".") {
      loop.add(query, declared(name, TypeKind::inner_xml));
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

Rows schema_of_multi_xml(const Component& component, const Options& entry, const FlowSchema& schema, Rows& all) {
  const std::string path = entry.text("LOOP_PATH");
  QueryLoop loop(all, component.text("ROOT_LOOP_QUERY") + (path.starts_with('/') ? "" : "/") + path, schema.name);
  const std::string list = stripped(entry.raw("MAPPING"));
  const std::vector<std::string> queries = list.starts_with('"') ? java_constants(list) : parts_of(list, ",");
  if (queries.size() != schema.columns.size()) throw Untranslatable(schema.name + " has not one query for each column");
  Reading reading(component);
  reading.trims = component.is_on("TRIMALL", true);
  reading.only_text = true;
  all.all_loops.push_back(loop.table);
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

Rows rows_in_documents(Script& script, const Rows& input, const std::string& column) {
  Rows rows{.label = input.label};
  if (input.whole_document == column && !input.has_work()) {
    rows.source = input.source;
    rows.goes_on = input.goes_on;
    return rows;
  }
  rows.names.fresh(present_column);
  std::vector<NamedValue> values{{rows.names.fresh(column + "_document"), input.column(column).value}};
  rows.mapping["embedded"]["column"] = values[0].name;
  for (FlowColumn other : input.columns) {
    if (other.column.name == column && other.value.kind == TypeKind::xml) continue;
    values.push_back({rows.names.fresh(other.column.name), other.value});
    rows.mapping["embedded"]["keep"].add(
        declared(values.back().name, other.value.kind == TypeKind::xml ? TypeKind::text : other.value.kind));
    other.value = {values.back().name, other.value.kind};
    rows.columns.push_back(std::move(other));
  }
  rows.source->file = ShellWord::temporary(store(script, input, std::move(values)));
  return rows;
}

void read_xml_file(const Translation& translation) {
  Rows rows;
  rows.source->file = translation.file();
  match_names_as_talend_does(translation.component, rows);
  const std::vector<std::string> texts = add_queries(translation, rows, {});
  give_with_rejects(translation, rows, texts);
}

void extract_xml_field(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"USE_ITEMS", "USE_XML_FIELD"});
  Rows input = translation.input();
  const std::string field = component.raw("XMLFIELD");
  const auto is_copied = [](const Options& entry) { return entry.text("QUERY").empty(); };
  if (has_reject_output(translation) || std::ranges::any_of(component.table("MAPPING"), is_copied))
    input.whole_document.reset();
  Rows rows = rows_in_documents(translation.script, input, field);
  match_names_as_talend_does(component, rows);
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
  Rows all;
  all.source->file = translation.file();
  match_names_as_talend_does(component, all);
  std::map<const FlowSchema*, Rows> parts;
  for (const Options& entry : component.table("SCHEMAS")) {
    const FlowSchema* schema = component.schema(entry.raw("SCHEMA"));
    if (schema != nullptr) parts.emplace(schema, schema_of_multi_xml(component, entry, *schema, all));
  }

  for (const Connection* output : translation.outputs()) {
    const auto part = parts.find(component.schema(output->schema));
    if (part == parts.end()) continue;
    all.loops = part->second.loops;
    all.conditions = part->second.conditions;
    all.columns = part->second.columns;
    translation.give(*output, all);
  }
}

}  // namespace xmlmap::importing
