#include "importer/script/script.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/load.hpp"

namespace xmlmap::importing {
namespace {

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", heading, joined(lines, "\n  "));
}

void add_once(std::vector<std::string>& lines, const std::string& text) {
  if (std::ranges::count(lines, on_one_line(text)) == 0) lines.push_back(on_one_line(text));
}

std::string with_comments(const std::vector<std::string>& purposes, const std::string& yaml) {
  return fmt::format("# {}\n{}", joined(purposes, "\n# "), yaml);
}

void check_that_it_loads(const std::string& content, const std::string& file) {
  try {
    static_cast<void>(parse_mapping(content, file));
  } catch (const Error& error) {
    throw Untranslatable(fmt::format("{}: {}", error.place().text(), parts_of(error.cause(), "\n").front()));
  }
}

}  // namespace

void Run::add_option(std::string_view name, std::string_view value) {
  options.insert(options.end(), {ShellWord::literal(name), ShellWord::literal(value)});
}

Script::Script(const std::filesystem::path& source, std::vector<std::pair<std::string, std::string>> variables)
    : source_(on_one_line(source.filename())), variables_(std::move(variables)) {}

std::string Script::fresh_file(std::string_view stem, std::string_view extension) {
  std::string name = file_names_.fresh(fmt::format("{}_{}", extension, stem)).substr(extension.size() + 1);
  return name.append(".").append(extension);
}

ShellWord Script::temporary_file(std::string_view stem, std::string_view extension) {
  return ShellWord::temporary(fresh_file(stem, extension));
}

std::string Script::add_file(std::string_view stem, std::string_view extension, std::string content) {
  files_.push_back({fresh_file(stem, extension), std::move(content)});
  return files_.back().name;
}

std::string Script::yaml_with_parameters(const MappingDraft& mapping, Arguments& arguments) const {
  const std::string yaml = mapping.yaml.yaml();
  arguments = mapping.arguments;
  std::string parameters;
  for (const auto& [parameter, value] : arguments) parameters += fmt::format("  {}:\n", parameter);
  YamlDraft defaults;
  for (const auto& [name, by_default] : variables_) {
    if (!has_word(yaml, parameter_of(name))) continue;
    defaults[parameter_of(name)] = by_default;
    arguments[parameter_of(name)] = ShellWord::variable(name);
  }
  return arguments.empty() ? yaml : "params:\n" + parameters + defaults.lines(2) + yaml;
}

SavedMapping Script::save(const MappingDraft& mapping) {
  SavedMapping saved;
  const std::string yaml = yaml_with_parameters(mapping, saved.arguments);
  const auto equal =
      std::ranges::find_if(mappings_, [&](const MappingFile& file) { return file.is_complete && file.yaml == yaml; });
  if (equal == mappings_.end()) {
    saved = save_as(fresh_file(mapping.name, "yaml"), mapping);
    mappings_.back().is_complete = true;
  } else {
    saved.file = equal->name;
    add_once(equal->purposes, mapping.purpose);
  }
  return saved;
}

SavedMapping Script::save_as(const std::string& file, const MappingDraft& mapping) {
  SavedMapping saved{file};
  const auto earlier = std::ranges::find(mappings_, file, &MappingFile::name);
  MappingFile& entry = earlier != mappings_.end() ? *earlier : mappings_.emplace_back();
  entry = {file, {on_one_line(mapping.purpose)}, yaml_with_parameters(mapping, saved.arguments)};
  check_that_it_loads(with_comments(entry.purposes, entry.yaml), file);
  return saved;
}

void Script::begin_step(const std::string& title) { steps_.push_back({on_one_line(title)}); }

void Script::add_command(std::string_view code, const std::vector<ShellWord>& words) {
  steps_.back().code += command_line(code, words);
}

void Script::add_last_command(std::string_view code, const std::vector<ShellWord>& words) {
  steps_.back().last_code += command_line(code, words);
}

void Script::add_run(const Run& run) {
  std::vector<ShellWord> words = run.inputs;
  Arguments arguments;
  for (const SavedMapping& mapping : run.mappings) {
    const char* option = run.mappings.size() == 1 ? "-m" : &mapping == run.mappings.data() ? "--from" : "--to";
    words.insert(words.end(), {ShellWord::literal(option), ShellWord::beside_script(mapping.file)});
    arguments.insert(mapping.arguments.begin(), mapping.arguments.end());
  }
  words.insert(words.end(), run.options.begin(), run.options.end());
  for (const auto& [parameter, value] : arguments)
    words.insert(words.end(), {ShellWord::literal("--set"), ShellWord::literal(parameter + '=') + value});
  if (run.output) words.insert(words.end(), {ShellWord::literal("-o"), *run.output});
  add_command(fmt::format("{}xmlmap {} -q", run.goes_on ? "going_on " : "", run.command), words);
}

void Script::note_text_input(const ShellWord& file, std::size_t header_lines) {
  steps_.back().text_inputs.emplace_back(file, header_lines);
}

void Script::note_replaced_output(const ShellWord& file) {
  std::vector<ShellWord>& outputs = steps_.back().replaced_outputs;
  if (std::ranges::count(outputs, file) == 0) outputs.push_back(file);
}

void Script::note(const std::string& text) { add_once(notes_, text); }
void Script::note_difference(const std::string& text) { add_once(differences_, text); }

void Script::refuse(const std::string& text) {
  add_once(faults_, text);
  add_once(steps_.back().faults, text);
}

std::string Script::Step::text() const {
  if (code.empty() && last_code.empty() && faults.empty()) return "";
  std::string lines = fmt::format("\n# {}\n", title);
  if (!faults.empty()) lines += "refuse_step";
  for (const std::string& fault : faults) lines += " \\\n  " + ShellWord::literal(fault).code();
  if (!faults.empty()) lines += '\n';
  for (const auto& [input, header_lines] : text_inputs) {
    std::vector<ShellWord> files{input};
    files.insert(files.end(), replaced_outputs.begin(), replaced_outputs.end());
    if (files.size() > 1) lines += command_line(fmt::format("check_input {}", header_lines), files);
  }
  return lines + code + last_code;
}

std::string Script::preamble() const {
  std::string defaults;
  std::string cases;
  std::vector<std::string> names;
  for (const auto& [name, value] : variables_) {
    defaults += fmt::format("{}={}\n", parameter_of(name), ShellWord::literal(value).code());
    cases += fmt::format("    {}=*) {}=${{pair#*=}} ;;\n", name, parameter_of(name));
    names.push_back(name);
  }
  return fmt::format(R"sh(#!/bin/sh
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
}

std::string Script::report() const {
  std::vector<std::string> contents;
  contents.reserve(mappings_.size());
  for (const MappingFile& mapping : mappings_) contents.push_back(mapping.name + ": " + joined(mapping.purposes, " "));
  std::vector<std::string> settings;
  settings.reserve(variables_.size());
  for (const auto& [name, value] : variables_) settings.push_back(on_one_line(fmt::format("{}={}", name, value)));
  const char* verdict = !faults_.empty() ? " only in part" : !differences_.empty() ? ", with differences" : "";
  return fmt::format("{} is translated{}.\n", source_, verdict) +
         section("Not translated (run.sh stops at these)", faults_) + section("Differs from the job", differences_) +
         section("Notes", notes_) + section("Mappings", contents) + section("Variables of run.sh", settings);
}

Import Script::finish() {
  std::string body;
  for (const Step& step : steps_) body += step.text();
  Import result{std::move(files_), report(), faults_.empty()};
  for (const MappingFile& mapping : mappings_)
    result.files.push_back({mapping.name, with_comments(mapping.purposes, mapping.yaml)});
  result.files.push_back({"run.sh", preamble() + functions_called_by(body) + body});
  result.files.push_back({"report.txt", result.report});
  return result;
}

}  // namespace xmlmap::importing
