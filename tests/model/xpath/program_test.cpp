#include <boost/test/unit_test.hpp>

#include <map>
#include <thread>

#include "model/schema/types/simple_type.hpp"
#include "tests/model/xpath/evaluated.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(xpath_programs)

using namespace xmlmap::xpath;
using test::fill;
using test::strings_of;

/// A program with the variables $a and $b, the prefix u, and one document besides the context's.
struct Setting {
  Setting() { fill(codes, "<codes><c>EUR</c><c>USD</c></codes>"); }

  static Syntax parsed(std::string_view text) {
    return parse(text, {.namespace_of = [](std::string_view prefix) {
                   return prefix == "u" ? std::optional<std::string>("urn:u") : std::nullopt;
                 }});
  }
  const Expression& compile(std::string_view text) { return program.compile(parsed(text), scope); }
  std::string run(const Expression& expression) {
    return strings_of(evaluator, expression, {.item = Node{&document, 1}});
  }
  std::string run(std::string_view text) {
    try {
      return run(compile(text));
    } catch (const XPathError& error) {
      return std::string(error.code());
    }
  }
  /// The names of the nodes that match, or their text.
  std::string matching(std::string_view pattern) {
    const Expression& test = program.compile_pattern(parsed(pattern), scope);
    std::string found;
    for (NodeIndex node = 0; node < document.size(); ++node) {
      if (!evaluator.test(test, {.item = Node{&document, node}})) continue;
      found += node == 0 ? "/"
                         : document.name(node).qualified +
                               std::string(document.end(node) <= node + 2 ? document.text(node) : "");
      found += ' ';
    }
    return found;
  }

  Document document;
  Document codes;
  int loads = 0;
  Program program{{.load_document = [this](std::string_view uri) -> const Document& {
    ++loads;
    if (uri != "codes.xml") throw XPathError("FODC0002", "there is no such file");
    return codes;
  }}};
  std::map<std::string, Variable> variables = {{"a", program.add_variable()}, {"b", program.add_variable()}};
  VariableScope scope = [this](const ExpandedName& name) {
    return variables.contains(name.local) ? std::optional(variables[name.local]) : std::nullopt;
  };
  Evaluator evaluator{program};
};

BOOST_FIXTURE_TEST_CASE(a_tree_keeps_order_lines_and_declarations, Setting) {
  fill(document, "<d xmlns:p='urn:p'>a&amp;<![CDATA[b]]>\n<p:e k='v'>c</p:e></d>");
  BOOST_TEST(document.size() == 6U);
  BOOST_TEST(document.text(1) == "a&b\nc");
  BOOST_TEST(document.name(3).uri == "urn:p");
  BOOST_TEST(document.source(4).line == 2U);
  BOOST_TEST(document.previous_sibling(3) == 2U);
  BOOST_TEST(document.previous_sibling(5) == no_node);
  BOOST_TEST(document.namespace_of(3, "p").value_or("") == "urn:p");
}

BOOST_FIXTURE_TEST_CASE(a_tree_gives_the_uri_of_its_file_if_it_knows_that, Setting) {
  fill(document, "<d><e xml:base='x/'/></d>");
  BOOST_TEST(run("base-uri()") == "FODC0002");
  document.set_file("/in/a b.xml");
  BOOST_TEST(run("base-uri(), document-uri(/), document-uri(.)") == "file:/in/a%20b.xml|file:/in/a%20b.xml");
  BOOST_TEST(run("base-uri(e)") == "FONS0005");
}

BOOST_FIXTURE_TEST_CASE(kept_values_follow_the_document_and_the_variables, Setting) {
  const Expression& expression = compile("concat(count(//o[. = $a]), /d/h)");
  fill(document, "<d><o>x</o></d>");
  evaluator.set(variables["a"], Item::of_text("x"));
  BOOST_TEST(run(expression) == "1");
  fill(document, "<d><h>!</h><o>x</o><o>x</o><o>y</o></d>");
  BOOST_TEST(run(expression) == "2!");
  evaluator.set(variables["a"], Item::of_text("y"));
  BOOST_TEST(run(expression) == "1!");
}

BOOST_FIXTURE_TEST_CASE(what_ignores_the_context_is_evaluated_once, Setting) {
  const Expression& expression = compile("count(o[. = document(concat('codes', '.xml'))//c])");
  fill(document, "<d><o>EUR</o><o>GBP</o><o>USD</o></d>");
  BOOST_TEST(run(expression) == "2");
  fill(document, "<d><o>EUR</o></d>");
  BOOST_TEST(run(expression) == "1");
  BOOST_TEST(loads == 1);
  BOOST_TEST(run("doc-available('other.xml')") == "false");
  BOOST_TEST(run("none[document('other.xml')]") == "FODC0002");
}

BOOST_FIXTURE_TEST_CASE(keeping_a_value_raises_no_error_that_a_search_would_not_reach, Setting) {
  fill(document, "<d><o>1</o><o>x</o></d>");
  BOOST_TEST(run("for $n in (1, 2) return exists(//o[. = 1][$n > 0])") == "true|true");
  BOOST_TEST(run("count(//o[. = 1])") == "FORG0001");
}

BOOST_FIXTURE_TEST_CASE(a_lazy_variable_is_evaluated_when_it_is_used, Setting) {
  fill(document, "<d><o>1</o></d>");
  evaluator.set_lazily(variables["a"], compile("error()"), {});
  evaluator.set_lazily(variables["b"], compile("name(current())"), {.item = Node{&document, 2}});
  BOOST_TEST(run("if (o) then ($b, name(current())) else $a") == "o|d");
  BOOST_TEST(run("$a") == "FOER0000");
  evaluator.set_lazily(variables["a"], compile("$b"), {});
  evaluator.set_lazily(variables["b"], compile("$a + 1"), {});
  BOOST_TEST(run("$a") == "XTDE0640");
}

BOOST_FIXTURE_TEST_CASE(functions_convert_their_arguments_and_recur_within_a_limit, Setting) {
  const SequenceType integer = parse_sequence_type("xs:integer");
  const FunctionSignature down{.name = {"urn:u", "down"}, .parameters = {{.name = {.local = "n"}, .type = integer}}};
  program.declare_function(down);
  program.define_function(down, parsed("if ($n = 0) then () else for $m in $n - 1 return (u:down($m), $m, $n)"));
  fill(document, "<d>2</d>");
  BOOST_TEST(run("u:down(.)") == "0|1|1|2");
  BOOST_TEST(run("count(u:down(100))") == "200");
  BOOST_TEST(run("u:down('2')") == "XPTY0004");
  BOOST_TEST(run("u:down(-1)") == "XPDY0130");
  BOOST_TEST(run("u:down(1)") == "0|1");
}

BOOST_FIXTURE_TEST_CASE(patterns_match_from_the_node_up, Setting) {
  fill(document, "<d><a><b>1</b><b>x</b></a><c k='2'><b>3</b></c></d>");
  BOOST_TEST(matching("/") == "/ ");
  BOOST_TEST(matching("a/b | @*") == "b1 bx k2 ");
  BOOST_TEST(matching("/d//b[1]") == "b1 b3 ");
  BOOST_TEST(matching("/b | //c[@k]") == "c ");
  BOOST_TEST(matching("(a | c)/b[last()]") == "bx b3 ");
  BOOST_TEST(matching("b[. > 0]") == "b1 b3 ");
  BOOST_TEST(matching("c/node()") == "b3 ");
  BOOST_TEST(matching("(//b)[2]") == "bx ");
}

BOOST_FIXTURE_TEST_CASE(keys_find_nodes_by_value, Setting) {
  program.define_key({.local = "k"}, parsed("p"), parsed("@id, @alias"));
  fill(document, "<d><p id='1' alias='2'>a</p><p id='2'>b</p><q id='1'/></d>");
  BOOST_TEST(run("key('k', ('2', '1')), key('k', '3'), key('k', '2', p[2])") == "a|b|b");
  BOOST_TEST(matching("key('k', '1')/text()") == "a ");
  BOOST_TEST(run("generate-id(p[1]) = generate-id(key('k', '2')[1]), generate-id(p[1]) = generate-id(p[2])") ==
             "true|false");
  BOOST_TEST(run("none[key('other', 1)]") == "XTDE1260");
}

BOOST_FIXTURE_TEST_CASE(typed_nodes_give_typed_values, Setting) {
  fill(document, "<d low='9' high='10' words='a b'/>");
  BOOST_TEST(run("@low < @high") == "false");
  document.set_type(2, *built_in_type("int"));
  document.set_type(3, *built_in_type("int"));
  document.set_type(4, *built_in_type("NMTOKENS"));
  document.finish();
  evaluator.set(variables["a"], *built_in_type("date"), " 2024-02-29 ");
  BOOST_TEST(run("@low < @high, data(@low) instance of xs:int, data(@words), day-from-date($a)") == "true|true|a|b|29");
}

BOOST_FIXTURE_TEST_CASE(threads_share_a_program_and_a_document, Setting) {
  std::string list = " ";
  std::string xml = "<d>";
  for (int code = 0; code < 200; ++code) {
    list += std::to_string(code * 2) + ' ';
    xml += "<o>" + std::to_string(code) + "</o>";
  }
  fill(document, xml + "<o>2 4</o><o/></d>");
  const Expression& expression = compile("count(//o[contains('" + list + "', concat(' ', ., ' '))])");
  std::vector<std::string> results(3);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::string& result : results) {
    threads.emplace_back([&] {
      Evaluator own(program);
      result = strings_of(own, expression, {.item = Node{&document, 0}});
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const std::string& result : results) BOOST_TEST(result == "101");
}

/// Work is counted by the calls of the loader, which a key or a predicate makes for each node that it looks at.
BOOST_AUTO_TEST_CASE(searches_from_each_of_many_nodes_look_at_each_node_a_few_times) {
  constexpr int size = 300;
  std::string xml = "<d>";
  for (int id = 0; id < size; ++id)
    xml += "<o f='codes.xml' id='" + std::to_string(id) + "'><r>" + std::to_string(id) + "</r></o>";
  const std::string key = "@id[doc(../@f)]";
  for (const std::string& text : std::vector<std::string>{
           "//o[" + key + " = current()]", "../../o[" + key + " = number(current())]",
           "ancestor::d/o[" + key + " = current()]", "$a/o[" + key + " eq current() and r]", ". = //o/" + key,
           "count(../preceding-sibling::o[doc(@f)]) = .", "not(../following-sibling::o[" + key + " = current()])",
           "not(. = preceding::o/" + key + ")"}) {
    BOOST_TEST_CONTEXT(text) {
      Setting setting;
      fill(setting.document, xml + "</d>");
      const Expression& expression = setting.compile(text);
      int hits = 0;
      for (NodeIndex node = 0; node < setting.document.size(); ++node) {
        if (setting.document.name(node).qualified != "r") continue;
        setting.evaluator.set(setting.variables["a"], Node{&setting.document, 1});
        hits += setting.evaluator.test(expression, {.item = Node{&setting.document, node}}) ? 1 : 0;
      }
      BOOST_TEST(hits == size);
      BOOST_TEST(setting.loads <= 4 * size);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
