#include "tests/support/random_xml.hpp"

#include <initializer_list>

namespace xmlmap::test {
namespace {

std::string one_of(std::mt19937& random, std::initializer_list<const char*> choices) {
  return choices.begin()[random() % choices.size()];
}

class DocumentMaker {
 public:
  explicit DocumentMaker(std::mt19937& random)
      : random_(random), indent_(one_of(random, {"", "\n ", "\r\n\t"})), oddness_(3 + random() % 30) {}

  std::string document(int records) {
    std::string text = one_of(random_, {"", "<?xml version='1.0' encoding='utf-8'?>\n", "<!-- <d> -->"});
    text += one_of(random_, {R"(<!DOCTYPE d [<!ENTITY e "é	x">]>)",
                             "<!DOCTYPE d [<!ENTITY e ''><!ATTLIST a t NMTOKENS 'x'><!-- ]> -->]>\n"});
    text += "<d xmlns:p='urn:p'" + attributes() + '>';
    for (int record = 0; record < records; ++record)
      text += indent_ + element(one_of(random_, {"r", "r", "r", "g"}), 1);
    if (random_() % 2 == 0) text += "<a>1</a>";
    return text + one_of(random_, {"</d>", "\n</d >\n<?end?>"});
  }

 private:
  bool is_odd() { return random_() % oddness_ == 0; }

  std::string value() {
    if (!is_odd()) return one_of(random_, {"1", "2", "3", "x"});
    return one_of(random_,
                  {"", " 1 ", "&lt;&amp;&#x20AC;&#10;&quot;", "a\r\nb\rc\td", "&e;", "é€😀", "] ]>", "1,2",
                   "a text that is longer than the sixty-four bytes which one wide copy takes &gt; at a time"});
  }

  std::string attributes() {
    std::string text;
    for (const char* name : {"k", "t", "p:k"}) {
      if (random_() % 2 == 0)
        text += is_odd() ? std::string("\n") + name + " = '" + value() + "\"'"
                         : std::string(" ") + name + "=\"" + value() + '"';
    }
    if (is_odd())
      text.insert(random_() % 2 * text.size(), one_of(random_, {" xmlns:p='urn:q'", " xmlns='urn:p'", " xmlns=''"}));
    if (is_odd()) text.insert(random_() % 2 * text.size(), one_of(random_, {" xmlns:q='urn:q'", " xmlns:q='urn:p'"}));
    return text;
  }

  std::string oddity() {
    return one_of(random_, {"<!-- <r k='9'><a>9</a></r> -->", "<![CDATA[<r>]]]]>", "<![CDATA[\r\n]]>", "<?pi <r> ?>",
                            "text", " "});
  }

  std::string element(const std::string& name, int depth) {
    std::string text = '<' + name + attributes();
    if (is_odd()) return text + one_of(random_, {"/>", " />"});
    text += '>';
    const bool is_leaf = depth > 3 || (name != "r" && name != "g" && !is_odd());
    for (unsigned count = is_leaf ? 0 : random_() % (name == "g" ? 12 : 4); count > 0; --count) {
      if (is_odd()) text += oddity();
      const bool is_record = name == "g" ? !is_odd() : is_odd();
      text += indent_ + element(is_record ? "r" : one_of(random_, {"a", "b", "b", "p:a"}), depth + 1);
    }
    text += is_leaf ? value() : indent_;
    if (is_odd()) text += oddity();
    return text + "</" + name + (is_odd() ? " >" : ">");
  }

  std::mt19937& random_;
  std::string indent_;
  unsigned oddness_;
};

}  // namespace

std::string random_document(std::mt19937& random, int records) { return DocumentMaker(random).document(records); }

std::string mutated(std::string document, std::mt19937& random) {
  const std::size_t root = document.find("<d x");
  const std::size_t at = root + random() % (document.size() - root);
  const std::size_t removed = random() % 3;
  return document.replace(
      at, removed, one_of(random, {"",     "<",      ">",           "&",  ";",   "\"",   "'",    "/",    " ",
                                   "=",    ":",      "-",           "--", "]]>", "r",    "\x01", "\xC3", "\uFFFE",
                                   "&#0;", " k='1'", " xmlns:p=''", "q:", "<r>", "</r>", "<!",   "<?"}));
}

std::vector<std::string> mappings_for_random_documents() {
  return {
      "tree: {d/r: {$loop: r, '@k': k, a: {$column: a, $many: last}, b: {$loop: b, $column: v, $position: at}}}",
      "tree: {d: {'@t': t, a: late, r: {$loop: r, $position: at, $column: v}, g: {$loop: g, $position: at}}}",
      "tree: {d/g: {$group: true, a: {$column: a, $many: join}, r: {$loop: r, $keep-parent: true, '@k': k}}}",
      R"(tree: {d/g: {$loop: g, $key: a, a: {$column: a, $many: first},
  r: {$loop: r, $position: at, b: {$loop: b, $keep-parent: true}}}})",
      "tree: {//r: {$loop: r, '@k': k, //b: {$column: b, $many: join}}}",
      "tree: {//g//r//b: {$loop: b, $column: v}}",
      "tree: {d/r|g: {$loop: n, $name: name, '@k': k, r: {$like: n}}}",
      R"(tree:
  d/g[r/a='1']: {$loop: g, r: {$loop: r, 'b[2]': b, "b[@k='1'][1]": c}}
  d/r[b='2'][2]/@k: k)",
      "tree: {d/g: {$loop: g, $sequence s: {a: a, $choice c: {r/@k: k, b: b}}}}",
      "tree: {d: {$sequence s: {g/@k: k, r: {$loop: r, '@k': rk}}}}",
      R"(namespaces: {p: 'urn:p'}
tree: {d/r: {$loop: r, text(): own, 'p:a': {$column: a xml, $many: first}, $any: rest}})",
      R"(tree: {d/g: {$loop: g, $whole: true,
  r: {$loop: r, '@k': k integer, b: {$column: b, $required: true, $many: first}}}})",
      "tree: {d/g: {$loop: g, a: a integer, r: {$loop: r, b: b}}}",
      R"(tree:
  d/g: {$loop: g, 'r[count(b) > 1]': {$loop: r, $xpath: {n integer: count(*), up: ../@k, top: /d/a}}})",
      R"(tree:
  d/g/r[last()]: {$loop: r, $xpath: {before: 'preceding-sibling::r[1]/@k'}})",
      R"(tree: {d/g: {$loop: g, '@k': k, r: {$loop: r, '@k': rk}, b: {$loop: b, $column: v}}}
tables: {g: {flatten: {where: "k <> '1'", compute: {up: upper(k)}}}, r: {columns: [up, rk]}, x: {loop: [r, b]}})",
  };
}

}  // namespace xmlmap::test
