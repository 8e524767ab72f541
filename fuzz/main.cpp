// libFuzzer's entry points. It leaves options that start with two hyphens to us; scripts/fuzz passes them.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <span>

#include "fuzz/samples.hpp"
#include "fuzz/target.hpp"
#include "fuzz/xml_mutation.hpp"
#include "model/schema/local_files.hpp"

namespace xmlmap::fuzz {
namespace {

Settings given_settings;
const Target* chosen_target = nullptr;

std::map<std::string_view, Target>& targets() {
  static std::map<std::string_view, Target> all;
  return all;
}

std::string option(std::span<char*> words, std::string_view name) {
  const std::string start = fmt::format("--{}=", name);
  for (const std::string_view word : words) {
    if (word.starts_with(start)) return std::string(word.substr(start.size()));
  }
  finding("the option " + start + " is missing; use scripts/fuzz");
}

/// In libFuzzer's format.
std::string dictionary_of(const Target& target) {
  constexpr std::size_t longest_word = 40;
  std::string dictionary;
  for (const std::string& word : literals_in(target.source_folder)) {
    if (word.size() > longest_word) continue;
    dictionary += '"';
    for (const unsigned char byte : word) dictionary += fmt::format("\\x{:02x}", byte);
    dictionary += "\"\n";
  }
  return dictionary;
}

void start(std::span<char*> words) {
  given_settings = {option(words, "project"), option(words, "scratch"), std::stoul(option(words, "threads"))};
  const auto found = targets().find(option(words, "target"));
  if (found == targets().end()) finding("there is no such target");
  chosen_target = &found->second;
  confine_schemas_to(given_settings.scratch);

  std::size_t number = 0;
  for (const std::string& seed : chosen_target->seeds()) write_scratch_file(fmt::format("seeds/{:04}", ++number), seed);
  if (number == 0) finding("the target has no seeds");
  write_scratch_file("dictionary", dictionary_of(*chosen_target));
}

}  // namespace

Listed::Listed(const Target& target) { targets().emplace(target.name, target); }

const Settings& settings() { return given_settings; }

void finding(const std::string& what) {
  fmt::print(stderr, "xmlmap_fuzz: {}\n", what);
  std::abort();
}

void expect_same(const std::string& found, const std::string& expected, std::string_view what) {
  if (found != expected) finding(fmt::format("{}\n--- expected\n{}\n--- found\n{}", what, expected, found));
}

Texts parts_of(std::string_view input, std::size_t count) {
  Texts parts(count);
  for (std::string& part : parts) {
    part = &part == &parts.back() ? input : input.substr(0, input.find(between_parts));
    input.remove_prefix(std::min(part.size() + between_parts.size(), input.size()));
  }
  return parts;
}

std::filesystem::path write_scratch_file(std::string_view name, std::string_view content) {
  std::filesystem::path path = given_settings.scratch / name;
  std::filesystem::create_directories(path.parent_path());
  // Some file systems write a file to disk at once if it replaces another's content.
  std::filesystem::remove(path);
  if (!(std::ofstream(path, std::ios::binary) << content << std::flush)) finding("cannot write " + path.string());
  return path;
}

}  // namespace xmlmap::fuzz

using namespace xmlmap::fuzz;

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  start({*words, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  refusal_of([&] { chosen_target->run({reinterpret_cast<const char*>(data), size}); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  if (chosen_target->keeps_xml_whole && seed % 8 != 0) {
    const std::string changed = mutated_xml({reinterpret_cast<const char*>(data), size}, seed);
    if (!changed.empty() && changed.size() <= room) return std::ranges::copy(changed, data).out - data;
  }
  return LLVMFuzzerMutate(data, size, room);
}
