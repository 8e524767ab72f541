#include "importer/script/script.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/load.hpp"

namespace xmlmap::importing {
namespace {

/// Each is written into the script if the steps call it.
constexpr std::string_view shell_functions[] = {
    R"sh(# Lists bad rows on standard error and goes on, as a component does without "die on error".
going_on() { "$@" --rejects "$work/rejects" || { [ $? -eq 3 ] && cat "$work/rejects" >&2; }; })sh",
    R"sh(# Copies the file $1 to $2.
copy_file() { mkdir -p -- "$(dirname -- "$2")"; cat -- "$1" >"$2"; })sh",
    R"sh(# Adds the file $1 to the end of $2.
append_file() { mkdir -p -- "$(dirname -- "$2")"; cat -- "$1" >>"$2"; })sh",
    R"sh(# Adds the file $1 to the end of $2, and its header only if $2 is empty.
append_rows() { mkdir -p -- "$(dirname -- "$2")"; first=1; [ ! -s "$2" ] || first=2; tail -n +$first <"$1" >>"$2"; })sh",
    R"sh(# True if the file $2 has more than $1 lines.
longer_than() { [ "$(wc -l <"$2")" -gt "$1" ]; })sh",
    R"sh(# Copies the file $3 to $4 without its first $1 and its last $2 lines.
cut_lines() {
  LC_ALL=C awk -v first="$1" -v last="$2" \
    'NR > first { kept[NR] = $0; if (NR - last > first) { print kept[NR - last]; delete kept[NR - last] } }' <"$3" >"$4"
})sh",
    R"sh(# The name $1 with {part} before its extension.
numbered_name() { case ${1##*/} in *.*) printf '%s' "${1%.*}{part}.${1##*.}" ;; *) printf '%s' "$1{part}" ;; esac; })sh",
    R"sh(# The name $1 with the extension xsd.
schema_path() { case ${1##*/} in *.*) printf '%s' "${1%.*}.xsd" ;; *) printf '%s' "$1.xsd" ;; esac; })sh",
    R"sh(# The last part of the path $1.
last_part() { printf '%s' "${1##*/}"; })sh",
    R"sh(# Ends the run at a step that was not translated.
refuse_step() { printf 'not translated: %s\n' "$@" >&2; exit 1; })sh",
};

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", heading, joined(lines, "\n  "));
}

void add_once(std::vector<std::string>& lines, const std::string& text) {
  if (std::ranges::count(lines, on_one_line(text)) == 0) lines.push_back(on_one_line(text));
}

}  // namespace

ShellWord ShellWord::literal(std::string_view text) {
  std::string quoted;
  for (const char character : text) {
    if (character == '\0') throw Untranslatable("a name holds a null character");
    if (std::string_view("\"$`\\").find(character) != std::string_view::npos) quoted += '\\';
    quoted += character;
  }
  return ShellWord(quoted);
}

ShellWord ShellWord::variable(std::string_view name) {
  return ShellWord("${" + Script::parameter_of(identifier(name)) + '}');
}
ShellWord ShellWord::beside_script(std::string_view name) { return ShellWord("$here/") + literal(name); }
ShellWord ShellWord::temporary(std::string_view name) { return ShellWord("$work/") + literal(name); }
ShellWord ShellWord::result_of(const char* function, const ShellWord& argument) {
  return ShellWord(fmt::format("$({} {})", function, argument.code()));
}

Script::Script(const std::filesystem::path& source, std::vector<std::pair<std::string, std::string>> variables)
    : source_(on_one_line(source.filename())), variables_(std::move(variables)) {}

std::string Script::fresh_file(std::string_view stem, std::string_view extension) {
  std::string name = file_names_.fresh(fmt::format("{}_{}", extension, stem)).substr(extension.size() + 1);
  return name.append(".").append(extension);
}

ShellWord Script::add_file(std::string_view stem, std::string_view extension, std::string content) {
  files_.push_back({fresh_file(stem, extension), std::move(content)});
  return ShellWord::beside_script(files_.back().name);
}

void Script::begin_step(const std::string& title) { steps_.push_back({on_one_line(title)}); }

void Script::add_command(std::string_view code, const std::vector<ShellWord>& words, std::string_view ending) {
  std::string& lines = steps_.back().code;
  lines += code;
  for (const ShellWord& word : words) {
    const std::string quoted = word.code();
    const std::string_view bare = std::string_view(quoted).substr(1, quoted.size() - 2);
    const auto is_plain = [](char character) { return is_word_character(character) || character == '-'; };
    lines.append(" ").append(!bare.empty() && std::ranges::all_of(bare, is_plain) ? bare : quoted);
  }
  lines.append(ending).append("\n");
}

void Script::pass_parameters(Run& run) const {
  const std::string yaml = run.mapping.yaml();
  const auto pass = [&](const std::string& parameter, const std::string& by_default, const ShellWord& value) {
    if (!has_word(yaml, parameter)) return;
    run.mapping["params"][parameter] = by_default;
    run.options.insert(run.options.end(), {ShellWord::literal("--set"), ShellWord::literal(parameter + '=') + value});
  };
  for (const auto& [name, value] : variables_) pass(parameter_of(name), value, ShellWord::variable(name));
  pass(std::string(work_parameter), ".", ShellWord::temporary(""));
}

void Script::add_run(Run run) {
  pass_parameters(run);
  const std::string purpose = on_one_line(run.purpose);
  std::vector<ShellWord> words = run.inputs;
  words.push_back(ShellWord::literal("-m"));
  words.push_back(add_file(run.name, "yaml", fmt::format("# {}\n{}", purpose, run.mapping.yaml())));
  contents_.push_back(fmt::format("{}: {}", files_.back().name, purpose));
  if (run.output) words.insert(words.end(), {ShellWord::literal("-o"), *run.output});
  words.insert(words.end(), run.options.begin(), run.options.end());
  add_command(fmt::format("{}xmlmap {} -q", run.goes_on ? "going_on " : "", run.command), words);
  try {
    static_cast<void>(parse_mapping(files_.back().content, files_.back().name));
  } catch (const Error& error) {
    throw Untranslatable(fmt::format("{}: {}", error.place().text(), parts_of(error.cause(), "\n").front()));
  }
}

void Script::note(const std::string& text) { add_once(notes_, text); }

void Script::refuse(const std::string& text) {
  add_once(faults_, text);
  add_once(steps_.back().faults, text);
}

std::string Script::preamble(const std::string& body) const {
  std::string defaults;
  std::string cases;
  std::vector<std::string> names;
  for (const auto& [name, value] : variables_) {
    defaults += fmt::format("{}={}\n", parameter_of(name), ShellWord::literal(value).code());
    cases += fmt::format("    {}=*) {}=${{pair#*=}} ;;\n", name, parameter_of(name));
    names.push_back(name);
  }
  std::string text = fmt::format(R"sh(#!/bin/sh
# Does the work of {}. Usage: sh run.sh [NAME=VALUE]...
set -eu

{}for pair do
  case $pair in
{}    *) printf '%s is not NAME=VALUE for one of: {}\n' "$pair" >&2; exit 2 ;;
  esac
done

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT
trap 'exit 130' HUP INT TERM
)sh",
                                 source_, defaults, cases, joined(names, " "));
  for (const std::string_view function : shell_functions) {
    const std::size_t start = function.find('\n') + 1;
    if (has_word(body, function.substr(start, function.find('(', start) - start)))
      text += fmt::format("\n{}\n", function);
  }
  return text;
}

std::string Script::report() const {
  std::vector<std::string> settings;
  settings.reserve(variables_.size());
  for (const auto& [name, value] : variables_) settings.push_back(on_one_line(fmt::format("{}={}", name, value)));
  return fmt::format("{} is {}.\n", source_, faults_.empty() ? "translated" : "translated only in part") +
         section("Not translated (run.sh stops at these)", faults_) + section("Notes", notes_) +
         section("Mappings", contents_) + section("Variables of run.sh", settings);
}

Import Script::finish() {
  std::string body;
  for (Step& step : steps_) {
    if (step.code.empty() && step.faults.empty()) continue;
    body += fmt::format("\n# {}\n", step.title);
    if (!step.faults.empty()) body += "refuse_step";
    for (const std::string& fault : step.faults) body += " \\\n  " + ShellWord::literal(fault).code();
    body += (step.faults.empty() ? "" : "\n") + step.code;
  }
  Import result{std::move(files_), report(), faults_.empty()};
  result.files.push_back({"run.sh", preamble(body) + body});
  result.files.push_back({"report.txt", result.report});
  return result;
}

}  // namespace xmlmap::importing
