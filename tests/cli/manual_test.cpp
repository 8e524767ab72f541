#include <boost/test/unit_test.hpp>

#include <sstream>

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

struct ShownCommand {
  std::string command;
  std::string output;
};

std::vector<ShownCommand> console_commands_of(const fs::path& page) {
  std::vector<ShownCommand> commands;
  std::istringstream lines(test::read_file(page));
  bool in_console = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      commands.push_back({line.substr(2)});
    } else if (in_console && commands.back().command.ends_with('\\')) {
      commands.back().command += '\n' + line;
    } else if (in_console) {
      commands.back().output += line + '\n';
    }
  }
  return commands;
}

BOOST_AUTO_TEST_CASE(each_console_command_prints_what_the_page_shows) {
  std::vector<fs::path> pages = files_in("docs", ".md");
  pages.push_back(test::project_folder() / "README.md");
  std::size_t count = 0;
  for (const fs::path& page : pages) {
    const Root root;
    for (const auto& [command, output] : console_commands_of(page))
      BOOST_TEST_CONTEXT(page.filename() << ": " << command) {
        // A page shows either just the data or, as a terminal would, the messages too.
        const auto outcome = root.run(command);
        const bool is_as_shown = (succeeds(outcome) && outcome.out == output) || outcome.out + outcome.err == output;
        BOOST_TEST(is_as_shown, outcome.out << outcome.err);
        ++count;
      }
  }
  BOOST_TEST(count > 10);
}

BOOST_AUTO_TEST_SUITE_END()
