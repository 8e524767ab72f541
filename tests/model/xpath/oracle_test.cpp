// Random expressions of XPath 1.0 on random trees, against libxml2. The trees are large enough for every index, and
// each program has many expressions, each of which is evaluated from many nodes, so that values are shared and kept.

#include <boost/test/unit_test.hpp>
#include <fmt/format.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>

#include <cmath>
#include <map>
#include <random>

#include "model/support/libxml.hpp"
#include "model/xpath/values/numbers.hpp"
#include "tests/model/xpath/evaluated.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(xpath_oracle)

class RandomXPath {
 public:
  explicit RandomXPath(unsigned seed) : random_(seed) {}

  /// Fractions are halves and quarters, on which doubles are exact too.
  std::string value() {
    return pick({"1", "2", "3", "2.0", " 3 ", "-1", "0", "0.5", "1.25", "1e1", "x", "y", "x  y", "é", ""});
  }

  std::string element(int depth, int children) {
    const std::string tag = name();
    std::string xml = "<" + tag;
    if (chance(2)) xml += " k='" + value() + "'";
    if (chance(4)) xml += " t='" + value() + "'";
    xml += ">";
    if (children == 0) xml += value();
    for (int child = 0; child < children; ++child) {
      xml += chance(12) ? pick({"<!--c-->", "<?i j?>", "1"}) : element(depth - 1, depth > 1 ? below(4) : 0);
    }
    return xml + "</" + tag + ">";
  }

  std::string any(int depth) {
    const int kind = below(5);
    return kind < 2 ? nodes(depth) : kind == 2 ? truth(depth) : kind == 3 ? number(depth) : text(depth);
  }

  std::string pattern() {
    std::string steps = pick({"", "", "", "/", "//", "/*/"}) + name() + predicate(1);
    while (chance(2)) steps += pick({"/", "/", "//"}) + pick({"a", "b", "*", "node()"}) + predicate(1);
    return steps + pick({"", "", "/@k", "//@*", "/text()"});
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }

 private:
  bool chance(int one_in) { return below(one_in) == 0; }
  std::string pick(std::initializer_list<std::string_view> texts) {
    return std::string(texts.begin()[below(static_cast<int>(texts.size()))]);
  }
  std::string name() { return chance(40) ? "rare" : pick({"a", "a", "b", "c"}); }

  /// Each letter after a % stands for a random part of its kind.
  std::string filled(const std::string& form, int depth) {
    std::string out;
    for (std::size_t at = 0; at < form.size(); ++at) {
      const char kind = form[at] == '%' ? form[++at] : '\0';
      out += kind == 'a'   ? any(depth - 1)
             : kind == 'p' ? nodes(depth - 1)
             : kind == 'n' ? number(depth - 1)
             : kind == 's' ? text(depth - 1)
             : kind == 'b' ? truth(depth - 1)
             : kind == 'c' ? pick({"=", "=", "=", "!=", "<", ">=", ">"})
             : kind == 'e' ? name()
             : kind == 'k' ? pick({"@k", "@t", ".", "a", "b/@k"})
                           : std::string(1, form[at]);
    }
    return out;
  }

  std::string predicate(int depth) {
    if (depth < 0 || chance(2)) return "";
    return filled(pick({"[1]", "[2]", "[last()]", "[position() > 1]", "[position() < 3]", "[position() = 2]",
                        "[last() - 1]", "[%k]", "[%k = $here/%k]", "[%k = $here/%k]", "[%k = %n]", "[%k = %s and %k]",
                        "[%k %c /*/%e/@k]", "[%b]", "[%k = 2][1]", "[2][%k]", "[count($here/*)]"}),
                  depth);
  }

  /// libxml2 leaves an element's content out of what follows its attribute, so attributes come only at the end.
  std::string nodes(int depth) {
    if (depth > 0 && chance(6)) return filled(pick({"(%p | %p)", "(%p)[1]", "(%p)[last()]", "(%p)[%b]"}), depth);
    std::string path =
        pick({"", "", "", "", "/*/", "//", ".//", "../", "../../", "$here/", "(a | b)/", "ancestor::a/"});
    for (int steps = 1 + below(3), step = 0; step < steps; ++step) {
      const bool may_go_far = step == 0 && (path.empty() || path[0] == '$');
      if (may_go_far && chance(2)) {
        path += pick(
            {"preceding-sibling::", "following-sibling::", "preceding::", "following::", "ancestor::", "descendant::"});
      } else if (chance(6)) {
        path += pick({"parent::", "self::", "ancestor-or-self::", "descendant-or-self::"});
      }
      path += chance(5) ? pick({"*", "node()"}) : name();
      path += predicate(depth - step);
      if (step + 1 < steps) path += chance(8) ? "//" : "/";
    }
    return path + pick({"", "", "", "/@k", "/@k", "/text()", "/.."});
  }

  std::string truth(int depth) {
    if (depth <= 0)
      return filled(
          pick({"true()", "%k %c %k", "%k %c 2", "not(%k)", "%k = preceding-sibling::%e/%k", ". = following::%e"}),
          depth);
    return filled(pick({"(%a %c %a)", "(%p %c %a)", "(%p = %p)", "not(%a)", "(%a and %a)", "(%a or %b)",
                        "contains(%a, %s)", "starts-with(%s, %s)", "(%n < %n = %b)"}),
                  depth);
  }

  std::string number(int depth) {
    if (depth <= 0)
      return filled(pick({"0", "1", "2", "0.5", "-1.5", "number(%k)", "count(*)", "count(preceding-sibling::%e)"}),
                    depth);
    return filled(
        pick({"count(%p)", "count(%p)", "sum(%p)", "(%k + %n)", "(%n - %b)", "(%n * %k)", "(%n div 4)",
              "(1 div (%n * 0))", "(%n mod 2)", "-%k", "round(%n)", "floor(%k)", "ceiling(%n)", "string-length(%s)"}),
        depth);
  }

  std::string text(int depth) {
    if (depth <= 0)
      return chance(2) ? "'" + value() + "'" : filled(pick({"string(%k)", "name()", "normalize-space(%k)"}), depth);
    return filled(pick({"string(%p)", "string(%b)", "concat(%s, %k, count(%p))", "substring(%s, %n)",
                        "substring(%s, %n, %n)", "substring-before(%p, %s)", "substring-after(%s, %s)",
                        "translate(%p, 'x1é', 'é2')", "local-name(%p)", "normalize-space(%p)"}),
                  depth);
  }

  std::mt19937 random_;
};

/// One document in both engines, with its nodes numbered alike.
class Trees {
 public:
  explicit Trees(const std::string& xml)
      : theirs_(xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, 0)),
        context_(xmlXPathNewContext(theirs_.get())) {
    test::fill(ours, xml);
    add(reinterpret_cast<xmlNode*>(theirs_.get()));
  }

  std::string by_libxml2(const std::string& expression, xpath::NodeIndex from) {
    context_->node = nodes_[from];
    context_->contextSize = context_->proximityPosition = 1;
    xmlXPathRegisterVariable(context_.get(), as_xml("here"), xmlXPathNewNodeSet(nodes_[from]));
    const std::unique_ptr<xmlXPathObject, FreeWith<xmlXPathFreeObject>> result(
        xmlXPathEval(as_xml(expression), context_.get()));
    if (!result) return "error";
    if (result->type == XPATH_NUMBER) return spelt(result->floatval);
    if (result->type != XPATH_NODESET) return std::string(as_view(XmlString(xmlXPathCastToString(result.get())).get()));
    std::vector<xpath::NodeIndex> found(xmlXPathNodeSetGetLength(result->nodesetval));
    for (std::size_t at = 0; at < found.size(); ++at) found[at] = numbers_.at(result->nodesetval->nodeTab[at]);
    std::ranges::sort(found);
    std::string all;
    for (const xpath::NodeIndex node : found) all += fmt::format("#{}", node);
    return all;
  }

  std::string by_us(xpath::Evaluator& evaluator, const xpath::Expression& expression, xpath::NodeIndex from) const {
    std::string all;
    for (const xpath::Item& item : evaluator.evaluate(expression, {.item = xpath::Node{&ours, from}})) {
      all += item.is_node()           ? fmt::format("#{}", item.node().index)
             : is_number(item.type()) ? spelt(to_double(item))
                                      : std::string(evaluator.string_of(item));
    }
    return all;
  }

  xpath::Document ours;

 private:
  static std::string spelt(double number) { return std::isnan(number) ? "NaN" : fmt::format("{:.12g}", number + 0.0); }

  void add(xmlNode* node) {
    numbers_[node] = static_cast<xpath::NodeIndex>(nodes_.size());
    nodes_.push_back(node);
    if (node->type == XML_ATTRIBUTE_NODE) return;
    for (xmlAttr* at = node->type == XML_ELEMENT_NODE ? node->properties : nullptr; at != nullptr; at = at->next)
      add(reinterpret_cast<xmlNode*>(at));
    for (xmlNode* child = node->children; child != nullptr; child = child->next) add(child);
  }

  std::unique_ptr<xmlDoc, FreeWith<xmlFreeDoc>> theirs_;
  std::unique_ptr<xmlXPathContext, FreeWith<xmlXPathFreeContext>> context_;
  std::vector<xmlNode*> nodes_;
  std::map<const xmlNode*, xpath::NodeIndex> numbers_;
};

/// libxml2 has no current(), so a variable stands for it there.
xpath::Syntax with_current(std::string text) {
  for (std::size_t at = 0; (at = text.find("$here")) != std::string::npos;) text.replace(at, 5, "current()");
  return xpath::parse(text, {.mode = xpath::Mode::mapping});
}

BOOST_AUTO_TEST_CASE(mapping_mode_gives_what_libxml2_gives) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    RandomXPath random(seed);
    Trees trees(seed % 2 == 0 ? random.element(2, 75) : random.element(5, 6));
    xpath::Program program({.mode = xpath::Mode::mapping});
    const xpath::Variable here = program.add_variable();
    std::map<std::string, const xpath::Expression*> expressions;
    while (expressions.size() < 100) {
      const std::string text = random.any(random.below(3));
      expressions[text] = &program.compile(
          random.below(2) == 0 ? with_current(text) : xpath::parse(text, {.mode = xpath::Mode::mapping}),
          [&](const xpath::ExpandedName&) { return here; });
    }
    xpath::Evaluator evaluator(program);
    for (const auto& [text, expression] : expressions) {
      for (int round = 0; round < 10;) {
        const xpath::NodeIndex from = random.below(static_cast<int>(trees.ours.size()));
        if (trees.ours.kind(from) != xpath::NodeKind::element) continue;
        evaluator.set(here, xpath::Node{&trees.ours, from});
        BOOST_TEST_INFO("seed " << seed << ", from " << from << ": " << text);
        const std::string ours = trees.by_us(evaluator, *expression, from);
        const std::string theirs = trees.by_libxml2(text, from);
        BOOST_TEST(ours == theirs);
        round += ours == theirs ? 1 : 10;
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_pattern_matches_what_its_path_finds_from_anywhere) {
  RandomXPath random(1);
  Trees trees(random.element(4, 8));
  xpath::Program program({.mode = xpath::Mode::mapping});
  xpath::Evaluator evaluator(program);
  for (int round = 0; round < 200; ++round) {
    const std::string pattern = random.pattern();
    if (pattern.find('$') != std::string::npos) continue;
    const xpath::Expression& test = program.compile_pattern(with_current(pattern));
    std::string matched;
    for (xpath::NodeIndex node = 0; node < trees.ours.size(); ++node) {
      if (evaluator.test(test, {.item = xpath::Node{&trees.ours, node}})) matched += fmt::format("#{}", node);
    }
    BOOST_TEST_INFO(pattern);
    BOOST_TEST(matched == trees.by_libxml2(pattern[0] == '/' ? pattern : "//" + pattern, 0));
  }
}

BOOST_AUTO_TEST_CASE(paths_through_a_large_tree_start_at_their_rarest_name) {
  RandomXPath random(2);
  Trees trees(random.element(4, 700));
  BOOST_TEST_REQUIRE(trees.ours.size() > 5'000U);
  xpath::Program program({.mode = xpath::Mode::mapping});
  xpath::Evaluator evaluator(program);
  for (const char* text : {"a/rare/@k", "a/a/rare", "rare/a/b", "a/b/rare/a", "//rare/a/@t", "//a/rare", "//a/a/a",
                           "(a | b)/rare", "(//a/a/@k)[9]", "a/none/b"}) {
    BOOST_TEST_INFO(text);
    BOOST_TEST(trees.by_us(evaluator, program.compile(with_current(text)), 1) == trees.by_libxml2(text, 1));
  }
}

BOOST_AUTO_TEST_SUITE_END()
