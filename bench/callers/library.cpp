// Usage: library_caller ROUNDS CALL:MAPPING…
// Makes each call through the C++ library, on in.xml or the tables in t/, and prints its median seconds.

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iostream>

#include "mapper/xmlmap.hpp"

namespace {

using Inputs = std::vector<std::string>;

void call(const std::string& name, const std::string& mapping_file) {
  const Inputs documents = {"in.xml"};
  const xmlmap::Destination folder{.location = "out/tables/"};
  if (name == "infer") {
    static_cast<void>(xmlmap::infer_mapping(*xmlmap::open_documents(documents)));
    return;
  }
  if (mapping_file.empty()) {
    const auto target = [&](const xmlmap::Mapping& inferred) { return xmlmap::target_at(folder, inferred, {}); };
    xmlmap::infer_and_flatten(documents, {}, {}, target, {});
    return;
  }
  const xmlmap::Mapping mapping = xmlmap::load_mapping(mapping_file);
  if (name == "flatten" || name == "validate") {
    xmlmap::flatten(mapping, documents, folder, {.validate = name == "validate"});
  } else if (name == "build") {
    xmlmap::build(mapping, Inputs{"t/"}, {"out/built.xml"});
  } else {
    xmlmap::build(mapping, Inputs{"lines=more.csv"}, {"out/in.xml"}, {.append = true});
  }
}

double seconds_of(const std::string& name, const std::string& mapping_file) {
  std::filesystem::remove_all("out");
  std::filesystem::create_directory("out");
  if (name == "append") std::filesystem::copy("in.xml", "out");
  const auto start = std::chrono::steady_clock::now();
  call(name, mapping_file);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main(int count, char** words) try {
  for (const std::string& word : Inputs(words + 2, words + count)) {
    const std::size_t colon = word.find(':');
    std::vector<double> times(std::stoul(words[1]));
    std::ranges::generate(times, [&] { return seconds_of(word.substr(0, colon), word.substr(colon + 1)); });
    std::ranges::sort(times);
    std::cout << times[times.size() / 2] << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
