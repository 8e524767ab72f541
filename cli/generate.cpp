#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "io/files/output.hpp"
#include "mapper/language.hpp"

namespace xmlmap::cli {
namespace {

using boost::replace_all_copy;
using Commands = std::vector<const CLI::App*>;

std::string roff(const std::string& text) {
  return "\\&" + replace_all_copy(replace_all_copy(text, "\\", "\\e"), "-", "\\-");
}
std::string shell_word(const std::string& text) { return "'" + replace_all_copy(text, "'", "'\\''") + "'"; }

std::vector<std::string> flags_of(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

bool takes_value(const CLI::Option& option) { return option.get_items_expected_max() > 0; }

std::string man_section(const CLI::App& command) {
  std::string section = fmt::format(".SS xmlmap {}\n{}.\n", command.get_name(), roff(command.get_description()));
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const std::string name =
        option->nonpositional() ? fmt::to_string(fmt::join(flags_of(*option), ", ")) : option->get_name();
    const std::string value = option->nonpositional() && takes_value(*option) ? option->get_type_name() : "";
    section += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name),
                           roff(value.substr(value.starts_with(':') ? 1 : 0)), roff(option->get_description()));
  }
  return section + fmt::format(".PP\n.nf\n{}\n.fi\n", replace_all_copy(roff(command.get_footer()), "'", "\\(aq"));
}

std::string man_page(const CLI::App& program, const Commands& all) {
  std::string page =
      fmt::format(".TH XMLMAP 1 \"\" \"xmlmap " XMLMAP_VERSION
                  "\"\n.SH NAME\nxmlmap \\- {}\n"
                  ".SH SYNOPSIS\n.B xmlmap\n.I COMMAND\n[\\fIOPTION\\fR]... [\\fIARGUMENT\\fR]...\n.SH COMMANDS\n",
                  program.get_description());
  for (const CLI::App* command : all) page += man_section(*command);
  return page +
         fmt::format(
             ".SH EXIT STATUS\n.TP\n{}\nDone.\n.TP\n{}\nBad data, or a failure to read or write.\n"
             ".TP\n{}\nA wrong call or mapping.\n.TP\n{}\nDone, with rejects.\n.TP\n{}\nInterrupted.\n"
             ".SH FILES\nThe manual is in share/doc/xmlmap, and example mappings are in share/xmlmap/mappings.\n",
             +done, +bad_data, +wrong_call, +done_with_rejects, +interrupted);
}

std::string bash_completion(const CLI::App& /*program*/, const Commands& all) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : all) {
    names += command->get_name() + ' ';
    std::vector<std::string> flags;
    for (const CLI::Option* option : command->get_options()) std::ranges::copy(flags_of(*option), back_inserter(flags));
    cases += fmt::format("      {}) words='{}' ;;\n", command->get_name(), fmt::join(flags, " "));
  }
  return fmt::format(R"script(_xmlmap() {{
  local words='' typed=${{COMP_WORDS[COMP_CWORD]}}
  if [ "$COMP_CWORD" = 1 ]; then
    words='{}--help --version'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _xmlmap xmlmap
)script",
                     names, cases);
}

std::string zsh_completion(const CLI::App& /*program*/, const Commands& all) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : all) {
    names += "\n    " + shell_word(command->get_name() + ':' + command->get_description());
    cases += fmt::format("  {}) _arguments", command->get_name());
    for (const CLI::Option* option : command->get_options()) {
      const std::string meaning = replace_all_copy(replace_all_copy(option->get_description(), "]", "\\]"), ":", "\\:");
      for (const std::string& flag : flags_of(*option)) {
        cases += " \\\n    " +
                 shell_word(fmt::format("*{}[{}]{}", flag, meaning, takes_value(*option) ? ":value:_files" : ""));
      }
    }
    cases += " \\\n    '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef xmlmap\nif (( CURRENT == 2 )); then\n  local -a names=({})\n  _describe command names\n  return\nfi\n"
      "shift words\n(( CURRENT-- ))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

std::string fish_completion(const CLI::App& /*program*/, const Commands& all) {
  std::string script;
  for (const CLI::App* command : all) {
    script += fmt::format("complete -c xmlmap -n __fish_use_subcommand -f -a {} -d {}\n", command->get_name(),
                          shell_word(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (!option->nonpositional()) continue;
      script += fmt::format("complete -c xmlmap -n '__fish_seen_subcommand_from {}'", command->get_name());
      for (const std::string& name : option->get_snames()) script += " -s " + name;
      for (const std::string& name : option->get_lnames()) script += " -l " + name;
      script += fmt::format("{} -d {}\n", takes_value(*option) ? " -r" : "", shell_word(option->get_description()));
    }
  }
  return script;
}

const std::map<std::string, std::string (*)(const CLI::App&, const Commands&)> generators = {
    {"man", man_page},
    {"bash", bash_completion},
    {"zsh", zsh_completion},
    {"fish", fish_completion},
    {"json-schema", [](const CLI::App&, const Commands&) { return mapping_json_schema(); }},
    {"keys", [](const CLI::App&, const Commands&) { return mapping_reference(); }},
};

class GenerateCommand final : public Command {
 public:
  void define(CLI::App& app) override {
    program_ = app.get_parent();
    app.add_option("WHAT", what_, "man; bash, zsh or fish; json-schema or keys, for the mapping language")
        ->required()
        ->type_name("");
  }

  ExitStatus run() override {
    const auto generator = generators.find(what_);
    if (generator == generators.end()) {
      throw Error(ErrorCode::usage, {}, "cannot generate " + in_quotes(what_), "see xmlmap generate --help");
    }
    standard_output()->write(generator->second(*program_, program_->get_subcommands({})));
    return done;
  }

 private:
  const CLI::App* program_ = nullptr;
  std::string what_;
};

const Listed<GenerateCommand> generate_command(90, "generate",
                                               "The man page, shell completions, or a JSON Schema for editors",
                                               "  source <(xmlmap generate bash)\n"
                                               "  xmlmap generate json-schema > mapping.schema.json");

}  // namespace
}  // namespace xmlmap::cli
