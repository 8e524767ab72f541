#include "mapper/sign_off.hpp"

#include <fmt/core.h>

#include "io/xml_writer/escape.hpp"
#include "mapper/check/outline.hpp"
#include "mapper/check/source_to_target.hpp"

namespace xmlmap {
namespace {

constexpr std::string_view page_style = R"(
body { font: 14px/1.45 system-ui, sans-serif; color: #1c2430; margin: 2em }
h2 { margin-top: 2em }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid #d5dae1; padding: .25em .7em; text-align: left; vertical-align: top }
td:first-child, pre { font: 12px/1.6 ui-monospace, monospace; overflow-wrap: anywhere; white-space: pre-wrap }
th:first-child { width: 45% }
tr, .table { break-inside: avoid }
.scope { background: #eef2f7; font-weight: 600 }
ul { list-style: none; margin: 0; padding: 0 }
li { display: flex; align-items: flex-start; position: relative; padding: .4em 0 }
li ul { margin: -.4em 0 }
li li { padding-left: 3.5em }
li li::before { content: ""; position: absolute; top: 1.5em; left: 1.5em; width: 2em; border-top: 1px solid #66717f }
li li:first-child::before { left: 0; width: 3.5em }
li li::after { content: ""; position: absolute; top: 0; bottom: 0; left: 1.5em; border-left: 1px solid #66717f }
li li:first-child::after { top: 1.5em }
li li:last-child::after { bottom: calc(100% - 1.5em) }
.table { border: 1px solid #66717f; border-radius: 6px; padding: .35em .8em; white-space: nowrap }
.table small { color: #566171 }
)";

std::string html_text(std::string_view text) {
  ByteBuffer padded;
  padded.append(text);
  ByteBuffer escaped;
  append_escaped(escaped, Cell::padded(padded.view()), TextPlace::content);
  return std::string(escaped.view());
}

std::string table_box(const TableLayout& table) {
  std::string html = "<div class=\"table\"><b>" + html_text(table.name) + "</b>";
  std::size_t others = 0;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const bool is_link = std::ranges::count(table.parent_key, index) > 0;
    if (is_link || std::ranges::count(table.primary_key, index) > 0) {
      html += fmt::format("<br>{} <small>{}</small>", html_text(table.columns[index].name), is_link ? "link" : "key");
    } else {
      ++others;
    }
  }
  return html + "<br><small>" + counted(others, others < table.columns.size() ? "more column" : "column") +
         "</small></div>";
}

/// The tables under `parent`, each with its own children to its right.
std::string table_diagram(std::span<const TableShape> shapes, std::optional<std::size_t> parent) {
  std::string items;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    if (shapes[index].layout.parent != parent) continue;
    items += "<li>" + table_box(shapes[index].layout) + table_diagram(shapes, index) + "</li>\n";
  }
  return items.empty() ? "" : "<ul>\n" + items + "</ul>";
}

std::string source_to_target_rows(const Mapping& mapping, std::span<const TableShape> shapes) {
  std::string html;
  for (const SourceAndTarget& line : source_to_target(mapping, shapes)) {
    html += line.opens_scope ? "<tr class=\"scope\">" : "<tr>";
    for (const std::string* cell : {&line.path, &line.table, &line.column, &line.type, &line.rule}) {
      html += "<td>" + html_text(*cell) + "</td>";
    }
    html += "</tr>\n";
  }
  return html;
}

}  // namespace

std::string sign_off_page(const Mapping& mapping) {
  const std::vector<TableShape> shapes = written_shapes(mapping);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<h2>Linked tables</h2>
<p>A table has any number of rows for each row of the table to its left.</p>
{2}
<h2>Source to target</h2>
<table>
<thead><tr><th>XML</th><th>Table</th><th>Column</th><th>Type</th><th>Rule</th></tr></thead>
{3}</table>
<h2>Columns, joins, filters and checks</h2>
<pre>{4}</pre>
</html>
)",
                     html_text(std::filesystem::path(mapping.source).filename().string()), page_style,
                     table_diagram(shapes, std::nullopt), source_to_target_rows(mapping, shapes),
                     html_text(work_sections(mapping)));
}

}  // namespace xmlmap
