#include "io/s3/profile.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include "io/files/input.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::s3 {
namespace {

using Section = std::map<std::string, std::string>;

std::string path_of_file(const char* stated_in, const char* usual_name) {
  std::string path = variable({stated_in});
  if (path.empty()) path = fmt::format("~/.aws/{}", usual_name);
  return path.starts_with("~/") ? variable({"HOME"}) + path.substr(1) : path;
}

/// "profile a" for `[ profile  "a" ]`.
std::string section_name(std::string_view line) {
  std::istringstream words(std::string(line.substr(1, line.find(']') - 1)));
  std::string name;
  for (std::string word; words >> word;) name += (name.empty() ? "" : " ") + word;
  std::erase_if(name, [](char c) { return c == '"' || c == '\''; });
  return name;
}

std::string_view without_comment(std::string_view line) {
  for (const char* start : {" #", " ;", "\t#", "\t;"}) line = line.substr(0, line.find(start));
  return without_outer_space(line);
}

/// Values are often pasted from a shell's `export` line.
std::string_view without_quotes(std::string_view value) {
  const bool is_quoted = value.find_first_of("\"'") == 0 && value.find(value.front(), 1) == value.size() - 1;
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

/// No line is ever quoted in a message, since any may hold a secret.
std::map<std::string, Section> read_sections(const std::string& path) {
  std::map<std::string, Section> sections;
  if (is_in_store(path) || !status_of(path)) return sections;
  const std::string text = read_whole(path);
  std::istringstream lines(text.starts_with("\uFEFF") ? text.substr(3) : text);
  Section* section = nullptr;
  std::string outer;
  std::size_t outer_indent = 0;
  for (std::string whole; std::getline(lines, whole);) {
    const std::string_view line = without_comment(whole);
    if (line.starts_with('[')) {
      section = &sections[section_name(line)];
      outer.clear();
    }
    const std::size_t equals = line.find('=');
    if (section == nullptr || equals == std::string_view::npos || line.find_first_of("[#;") == 0) continue;
    const std::string name = lower_case(without_outer_space(line.substr(0, equals)));
    const std::string_view value = without_outer_space(line.substr(equals + 1));
    const std::size_t indent = whole.find_first_not_of(" \t");
    if (outer.empty() || indent <= outer_indent) {
      outer = value.empty() ? name + '.' : "";
      outer_indent = indent;
    }
    (*section)[outer + name] = name == "credential_process" ? value : without_quotes(value);
  }
  return sections;
}

}  // namespace

std::string variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* const value = std::getenv(name);
    if (value != nullptr && !without_outer_space(value).empty()) return std::string(without_outer_space(value));
  }
  return {};
}

Profile::Profile() : name_(variable({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"})) {
  if (name_.empty()) name_ = "default";
  const std::string config_file = path_of_file("AWS_CONFIG_FILE", "config");
  const std::string credentials_file = path_of_file("AWS_SHARED_CREDENTIALS_FILE", "credentials");
  auto config = read_sections(config_file);
  auto credentials = read_sections(credentials_file);
  if (name_ != "default" && !credentials.contains(name_) && !config.contains("profile " + name_)) {
    throw Error(ErrorCode::usage, {}, fmt::format("there is no AWS profile {}", in_quotes(name_)),
                fmt::format("correct AWS_PROFILE, or add [profile {0}] to {1} or [{0}] to {2}", name_, config_file,
                            credentials_file));
  }
  // Keys and a token belong together, so none may come from the other file.
  if (credentials[name_].contains("aws_access_key_id")) credentials[name_].try_emplace("aws_session_token");
  settings_ = credentials[name_];
  settings_.merge(config["profile " + name_]);
  if (name_ == "default") settings_.merge(config[name_]);
  for (const auto& [name, value] : config["services " + (*this)["services"]]) settings_["services." + name] = value;
}

std::string Profile::operator[](const std::string& setting) const {
  const auto found = settings_.find(setting);
  return found == settings_.end() ? "" : found->second;
}

}  // namespace xmlmap::s3
