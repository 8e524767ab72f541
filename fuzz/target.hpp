#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"

namespace xmlmap::fuzz {

using Texts = std::vector<std::string>;

/// One parser under test. An input may end in an `Error`; any other exception, and any `finding`, is a fault.
struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
  Texts (*seeds)();
  std::string_view source_folder;  ///< its string literals are the words that mutations put in
  bool keeps_xml_whole = false;    ///< most mutations leave the input well-formed, to get past the scanner
};

/// Each target's file defines one of these.
struct Listed {
  explicit Listed(const Target& target);
};

/// What the command line says.
struct Settings {
  std::filesystem::path project;
  std::filesystem::path scratch;  ///< the only folder that an input can make the library read or write
  std::size_t threads = 1;        ///< with more, a run cannot be repeated exactly
};
[[nodiscard]] const Settings& settings();

/// Ends the process, so that libFuzzer keeps the input.
[[noreturn]] void finding(const std::string& what);
void expect_same(const std::string& found, const std::string& expected, std::string_view what);

/// Stands between the files of an input that has several.
inline constexpr std::string_view between_parts = "\n====\n";
/// Exactly `count` of them: missing ones are empty, and the last takes the rest.
[[nodiscard]] Texts parts_of(std::string_view input, std::size_t count);

/// Returns the path.
std::filesystem::path write_scratch_file(std::string_view name, std::string_view content);

/// The `Error` that `work` throws, if any.
template <class Work>
std::optional<Error> refusal_of(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

}  // namespace xmlmap::fuzz
