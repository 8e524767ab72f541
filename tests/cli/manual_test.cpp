#include <boost/test/unit_test.hpp>
#include <fmt/format.h>
#include <re2/re2.h>

#include <sstream>
#include <tuple>

#include "model/load/load.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/scratch.hpp"

// Runs the commands in the examples and in the manual.
BOOST_AUTO_TEST_SUITE(manual)
using namespace xmlmap;
namespace fs = std::filesystem;

/// Stands in for the project's root, with the binary under test in place of scripts/run.
struct Root : test::Scratch {
  Root() {
    for (const char* folder : {"mappings", "docs"})
      fs::create_directory_symlink(test::project_folder() / folder, path(folder));
    fs::create_directory(path("scripts"));
    fs::create_symlink(test::binary_folder() / "xmlmap", path("scripts/run"));
  }
};

std::vector<fs::path> files_in(const char* folder, const char* extension) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(test::project_folder() / folder)) {
    if (file.extension() == extension) files.push_back(file);
  }
  return files;
}

/// Exit status 3 is a run that took rejects.
bool succeeds(const test::Scratch::Outcome& outcome) { return outcome.status == 0 || outcome.status == 3; }

BOOST_AUTO_TEST_CASE(each_example_gives_its_expected_files) {
  const std::vector<fs::path> mappings = files_in("mappings", ".yaml");
  BOOST_TEST(mappings.size() > 10);
  for (fs::path mapping : mappings) BOOST_TEST_CONTEXT(mapping.filename()) {
      const Root root;
      std::istringstream lines(test::read_file(mapping));
      for (std::string line; std::getline(lines, line) && line.starts_with('#');) {
        if (!line.starts_with("#   ")) continue;
        const auto outcome = root.run(line.substr(4));
        BOOST_TEST(succeeds(outcome), line << '\n' << outcome.err);
      }
      const auto differences = root.run("diff -r out '" + (mapping.replace_extension() / "expected").string() + "'");
      BOOST_TEST(differences.status == 0, differences.out << differences.err);
    }
}

BOOST_AUTO_TEST_CASE(the_sending_examples_agree_with_plain_python) {
  const auto outcome =
      Root().run("python3 '" + (test::project_folder() / "tests/cli/sending_jobs.py").string() + "' 1200");
  BOOST_TEST(outcome.status == 0, outcome.err);
  BOOST_TEST(test::contains(outcome.out, "statement agrees"));
}

/// A fenced block of a page, such as one that opens with ```yaml file=orders.yaml.
struct Block {
  std::string language;
  std::string file;
  std::vector<std::string> lines;

  [[nodiscard]] std::string text() const { return fmt::format("{}\n", fmt::join(lines, "\n")); }
};

struct Page {
  fs::path path;
  std::vector<Block> blocks;
  std::string prose;

  explicit Page(fs::path file) : path(std::move(file)) {
    std::istringstream lines(test::read_file(path));
    bool is_in_block = false;
    for (std::string line; std::getline(lines, line);) {
      if (Block block; RE2::FullMatch(line, R"(```(\w*)(?: file=(.+))?)", &block.language, &block.file)) {
        is_in_block = !is_in_block;
        if (is_in_block) blocks.push_back(block);
      } else if (is_in_block) {
        blocks.back().lines.push_back(line);
      } else {
        prose += line + '\n';
      }
    }
  }
};

std::vector<Page> all_pages() {
  std::vector<Page> pages = {Page(test::project_folder() / "README.md")};
  for (const fs::path& file : files_in("docs", ".md")) pages.emplace_back(file);
  return pages;
}

void check_console(const Block& block, const Root& root) {
  for (auto line = block.lines.begin(); line != block.lines.end();) {
    const std::string command = line++->substr(2);
    std::string shown;
    for (; line != block.lines.end() && !line->starts_with("$ "); ++line) shown += *line + '\n';
    // A page shows either just the data or, as a terminal would, the messages too.
    const auto outcome = root.run(command);
    const bool is_as_shown = (succeeds(outcome) && outcome.out == shown) || outcome.out + outcome.err == shown;
    BOOST_TEST(is_as_shown, command << '\n' << outcome.out << outcome.err);
  }
}

BOOST_AUTO_TEST_CASE(each_console_command_prints_what_the_page_shows) {
  std::size_t count = 0;
  for (const Page& page : all_pages()) BOOST_TEST_CONTEXT(page.path.filename()) {
      const Root root;
      for (const Block& block : page.blocks) {
        if (!block.file.empty()) root.write(block.file, block.text());
        if (block.language != "console") continue;
        check_console(block, root);
        ++count;
      }
    }
  BOOST_TEST(count > 20);
}

BOOST_AUTO_TEST_CASE(each_yaml_block_loads_with_its_own_tree_or_the_one_before_it) {
  for (const Page& page : all_pages()) {
    const Root root;
    std::string tree = "tree: {d/r: {$loop: r, a: a}}\n";
    for (const Block& block : page.blocks) BOOST_TEST_CONTEXT(page.path.filename() << '\n' << block.text()) {
        if (!block.file.empty()) root.write(block.file, block.text());
        if (block.language != "yaml") continue;
        const bool has_tree = RE2::PartialMatch(block.text(), "(?m)^(tree:\n(?: .*\n)+)", &tree);
        BOOST_CHECK_NO_THROW(std::ignore = parse_mapping(block.text() + (has_tree ? "" : tree), root.path("m.yaml")));
      }
  }
}

BOOST_AUTO_TEST_CASE(each_line_of_cpp_and_cmake_is_from_the_example_project) {
  const fs::path example = test::project_folder() / "examples/library";
  const std::string sources = test::read_file(example / "round_trip.cpp") + test::read_file(example / "CMakeLists.txt");
  for (const Page& page : all_pages()) {
    for (const Block& block : page.blocks) {
      if (block.language != "cpp" && block.language != "cmake") continue;
      for (const std::string& line : block.lines) BOOST_TEST(test::contains(sources, line), line);
    }
  }
}

BOOST_AUTO_TEST_CASE(each_link_leads_to_a_file_and_a_heading) {
  const RE2 link(R"(\]\(([^):#]*)#?([^):]*)\))");
  for (const Page& page : all_pages()) {
    re2::StringPiece rest(page.prose);
    for (std::string file, anchor; RE2::FindAndConsume(&rest, link, &file, &anchor);) {
      const fs::path target = file.empty() ? page.path : page.path.parent_path() / file;
      RE2::GlobalReplace(&anchor, "-", R"(\\W+)");
      const bool is_there =
          fs::exists(target) && (anchor.empty() || RE2::PartialMatch(Page(target).prose, "(?im)^#+ " + anchor + "$"));
      BOOST_TEST(is_there, page.path.filename() << " links to " << file << ' ' << anchor);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_readme_links_to_each_page) {
  const std::string readme = test::read_file(test::project_folder() / "README.md");
  for (const fs::path& page : files_in("docs", ".md")) {
    BOOST_TEST(test::contains(readme, fmt::format("(docs/{})", page.filename().string())), page.filename());
  }
}

BOOST_AUTO_TEST_SUITE_END()
