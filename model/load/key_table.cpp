#include <vector>

#include "model/load/keys.hpp"
#include "model/load/text_keys.hpp"

namespace xmlmap {
namespace {

std::vector<Key> make_key_table() {
  using S = Section;
  using K = Key::Kind;
  std::vector<Key> keys = {
      {S::top, "version", K::word, "The version of the mapping language.", "1"},
      {S::top, "tree", K::map, "The XML tree, with the tables' columns drawn on it."},
      {S::top, "schema", K::texts, "An XSD, several XSDs or a DTD, which orders and validates what build writes."},
      {S::top, "rules", K::texts, "Schematron files, whose rules each document that build writes must pass."},
      {S::top, "phase", K::text, "The phase of those rules, in place of their default one."},
      {S::top, "namespaces", K::any,
       "Prefixes, each with a URI or a list of them, and `default` for plain names; or `ignore` or `as-written`."},
      {S::top, "tables", K::map, "The layout of tables, work on their rows, and further outputs."},
      {S::top, "text", K::map, "The dialect of text files."},
      {S::top, "xml", K::map, "The look of the XML that build writes."},
      {S::top, "params", K::map, "Parameters and their defaults, which --set overrides."},
      {S::top, "lookups", K::map, "Tables to join rows with."},
      {S::top, "embedded", K::map, "Documents held in a column, or in one file with a marker between them."},
      {S::top, "repair", K::word, "How much is mended in XML that is not well-formed.", "none safe all"},

      {S::directive, "$loop", K::text, "Each occurrence is a row of this table."},
      {S::directive, "$key", K::texts, "The columns that tell a row or group from the others under its parent."},
      {S::directive, "$group", K::word, "Repeats with no table; the rows below carry its columns.",
       "false true consecutive"},
      {S::directive, "$whole", K::flag, "A bad row inside rejects all of this loop's row or this group."},
      {S::directive, "$keep-parent", K::flag, "A parent with no occurrence still gives one row."},
      {S::directive, "$sequence", K::map, "With a table's name after it: a loop over runs of children."},
      {S::directive, "$choice", K::map, "With a table's name after it: a loop with a row for each child."},
      {S::directive, "$like", K::text, "Recursion: has the shape and the table of this enclosing loop."},
      {S::directive, "$column", K::text, "The column for the text here, as NAME or NAME TYPE."},
      {S::directive, "$many", K::word, "What a second match does.", "refuse first last join same"},
      {S::directive, "$separator", K::text, "What `$many: join` puts between values."},
      {S::directive, "$default", K::text, "The value that stands for null."},
      {S::directive, "$required", K::flag, "Null is a bad row."},
      {S::directive, "$trim", K::flag, "Strips outer white space, here and below."},
      {S::directive, "$format", K::text,
       "The pattern of a date or time in the XML, or of a computed number; or qname."},
      {S::directive, "$null", K::word, "What build writes for null.", "omit empty nil"},
      {S::directive, "$first-row", K::flag, "Build takes this column of a group or document from its first row."},
      {S::directive, "$escaped", K::flag, "The element's text is XML, and the keys under it are about that."},
      {S::directive, "$cdata", K::flag, "Build writes the text as CDATA."},
      {S::directive, "$value", K::text, "A constant for build to write."},
      {S::directive, "$ref", K::text, "A parameter, or a column from here or further out, for build to write."},
      {S::directive, "$count", K::text, "The number of this table's rows inside: build writes it, flatten checks it."},
      {S::directive, "$sum", K::text, "The total of TABLE.NAME over the rows inside, likewise."},
      {S::directive, "$compute", K::text, "An expression for build to write, which may total the rows inside."},
      {S::directive, "$when", K::text, "Build writes this element only where the condition is true."},
      {S::directive, "$optional", K::flag, "Build's input may lack columns of this loop, and the tables inside it."},
      {S::directive, "$assert", K::map, "Messages, each with a condition that this row, group or document must meet."},
      {S::directive, "$each", K::map, "Names such as `*Amount`, each with attributes for all such elements below."},
      {S::directive, "$ignore", K::flag, "What the mapping leaves behind in this branch is left on purpose."},
      {S::directive, "$name", K::text, "A column for the element's name."},
      {S::directive, "$namespace", K::text, "A column for the root's namespace, which says what version build writes."},
      {S::directive, "$position", K::text, "A column for the element's place among its siblings."},
      {S::directive, "$present", K::text, "A column for whether the node is there."},
      {S::directive, "$any", K::text, "A column for the markup of children that no other key matches."},
      {S::directive, "$file", K::text, "A column for the file that the element came from."},
      {S::directive, "$line", K::text, "A column for the line that the element starts on."},
      {S::directive, "$xpath", K::map, "Columns from XPath expressions, with this element as context."},

      {S::table, "columns", K::entries, "Exactly these columns, in this order."},
      {S::table, "loop", K::texts, "Makes this another output of a loop, or every combination of sibling loops."},
      {S::table, "otherwise", K::flag, "Takes the loop's rows that no other table took."},
      {S::table, "output", K::flag, "False keeps flatten from writing the table."},
      {S::table, "deletes", K::text, "In a database, its rows delete those of this table that have their key."},
      {S::table, "flatten", K::map, "Work on rows on their way out of XML."},
      {S::table, "build", K::map, "Work on rows on their way into XML."},

      {S::row_work, "summarize", K::map, "Makes the rows from those of other tables, one for each distinct key."},
      {S::row_work, "join", K::entries, "Lookups or tables to match each row with, in order."},
      {S::row_work, "compute", K::map, "Columns from expressions, in order, as NAME or NAME TYPE."},
      {S::row_work, "where", K::text, "Keeps the rows for which this is true."},

      {S::summarize, "of", K::texts, "The tables whose rows are summarized."},
      {S::summarize, "by", K::any, "The key: a column, a list of columns, or a map of names and expressions."},
      {S::summarize, "within", K::text, "The table, or `document`, that has a summary for each of its rows."},

      {S::join, "lookup", K::text, "The name of a lookup."},
      {S::join, "table", K::text, "A table, to find its rows in the same document."},
      {S::join, "as", K::text, "Another name for the lookup in expressions, so as to join it twice."},
      {S::join, "by", K::map, "Columns of the lookup, each with the expression that it must equal."},
      {S::join, "match", K::word, "Which of several matches to take.", "one first last all"},
      {S::join, "nulls", K::word, "Whether a null key finds the rows whose key is null.", "miss match"},
      {S::join, "missing", K::word, "What to do with a row that has no match.", "keep drop reject"},

      {S::column, "name", K::text, "The heading; `_` is a field to skip."},
      {S::column, "from", K::text, "The column's name in the mapping, if it is not the heading."},
      {S::column, "type", K::text, "The type of a column that only build's expressions read."},

      {S::lookup, "file", K::text, "A file of rows, or an XML file to read through `mapping`."},
      {S::lookup, "text", K::map, "The dialect of a text file."},
      {S::lookup, "mapping", K::text, "The mapping that turns an XML file into rows."},
      {S::lookup, "table", K::text, "The table of that mapping, if it has several."},
      {S::lookup, "database", K::text, "A SQLite file or a database URL."},
      {S::lookup, "query", K::text, "The SQL that gives the rows."},
      {S::lookup, "summarize", K::map, "Makes the rows a summary of the document's own tables."},
      {S::lookup, "compute", K::map, "The totals of that summary, as NAME or NAME TYPE."},

      {S::xml, "indent", K::number, "Spaces for each level; 0 writes no line breaks."},
      {S::xml, "encoding", K::text, "The encoding."},
      {S::xml, "declaration", K::flag, "Whether to write the XML declaration."},
      {S::xml, "standalone", K::flag, "What the declaration says under standalone; unstated, it says nothing."},
      {S::xml, "newline", K::text, "The line end between tags."},
      {S::xml, "empty-elements", K::word, "Whether an empty element is `<a/>` or `<a></a>`.", "one-tag two-tags"},
      {S::xml, "prefixes", K::flag,
       "False gives no element a prefix, and declares the default namespace where it changes."},
      {S::xml, "doctype", K::text, "A document type declaration."},
      {S::xml, "stylesheet", K::text, "The address of a stylesheet to name."},
      {S::xml, "cdata-marks", K::flag, "A text wrapped in <![CDATA[ and ]]> is written as a CDATA section."},

      {S::embedded, "column", K::text, "The column that holds a document."},
      {S::embedded, "keep", K::texts, "Other columns to pass on, as NAME or NAME TYPE."},
      {S::embedded, "separator", K::text, "The text between the documents of one file."},
  };
  keys.insert(keys.end(), text_keys().begin(), text_keys().end());
  return keys;
}

}  // namespace

std::span<const Key> all_keys() {
  static const std::vector<Key> keys = make_key_table();
  return keys;
}

}  // namespace xmlmap
