// libFuzzer's entry points. It leaves options that start with two hyphens to us; scripts/fuzz passes them.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <span>

#include "fuzz/samples.hpp"
#include "fuzz/target.hpp"
#include "fuzz/xml_mutation.hpp"
#include "model/schema/local_files.hpp"

/// libFuzzer's own mutation of bytes. Returns the new size.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace xmlmap::fuzz {
namespace {

Settings given_settings;
const Target* chosen_target = nullptr;
Texts target_seeds;
Texts target_words;
bool is_repeatable = false;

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
std::string dictionary_of(const Texts& words) {
  constexpr std::size_t longest_word = 40;
  std::string dictionary;
  for (const std::string& word : words) {
    if (word.size() > longest_word) continue;
    dictionary += '"';
    for (const unsigned char byte : word) dictionary += fmt::format("\\x{:02x}", byte);
    dictionary += "\"\n";
  }
  return dictionary;
}

void start(std::span<char*> words) {
  is_repeatable = option(words, "repeatable") == "yes";
  given_settings = {option(words, "project"), option(words, "scratch"), is_repeatable ? 1U : 2U};
  const auto found = targets().find(option(words, "target"));
  if (found == targets().end()) finding("there is no such target");
  chosen_target = &found->second;
  confine_schemas_to(given_settings.scratch);

  target_seeds = chosen_target->seeds();
  target_words = literals_in(chosen_target->source_folder);
  std::size_t number = 0;
  for (const std::string& seed : target_seeds) write_scratch_file(fmt::format("seeds/{:04}", ++number), seed);
  if (number == 0) finding("the target has no seeds");
  write_scratch_file("dictionary", dictionary_of(target_words));
}

std::string mutated_by_libfuzzer(std::string bytes) {
  constexpr std::size_t most_added = 40;
  const std::size_t size = std::max<std::size_t>(bytes.size(), 1);
  bytes.resize(size + most_added);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

std::size_t next_below(std::size_t count) {
  static std::mt19937 random(1);
  return random() % count;
}

std::string mutated_repeatably(std::string bytes) {
  const std::size_t way = next_below(3);
  const std::string added = way == 0   ? target_words[next_below(target_words.size())]
                            : way == 1 ? std::string(1, static_cast<char>(next_below(256)))
                                       : bytes.substr(next_below(bytes.size() + 1), 8);
  const std::size_t at = next_below(bytes.size() + 1);
  return bytes.replace(at, next_below(4), added);
}

/// The next of a fixed series. Coverage, by which libFuzzer chooses, differs a little from run to run with addresses
/// and file names, so that its own -seed repeats nothing.
std::string next_repeatable_input() {
  std::string input = target_seeds[next_below(target_seeds.size())];
  for (std::size_t left = 1 + next_below(3); left > 0; --left) {
    const bool as_xml = chosen_target->keeps_xml_whole && input.starts_with('<');
    input = as_xml ? mutated_xml(input, next_below(UINT32_MAX), mutated_repeatably) : mutated_repeatably(input);
  }
  return input;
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
  if (is_repeatable) {
    std::string input = next_repeatable_input();
    input.resize(std::clamp<std::size_t>(input.size(), 1, room));
    return std::ranges::copy(input, data).out - data;
  }
  if (chosen_target->keeps_xml_whole && seed % 8 != 0) {
    const std::string changed = mutated_xml({reinterpret_cast<const char*>(data), size}, seed, mutated_by_libfuzzer);
    if (!changed.empty() && changed.size() <= room) return std::ranges::copy(changed, data).out - data;
  }
  return LLVMFuzzerMutate(data, size, room);
}
