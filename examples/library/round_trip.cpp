// Usage: round_trip IN.xml FOLDER/
// Infers a mapping, writes the tables to the folder, and prints the XML that it builds from them.

#include <mapper/xmlmap.hpp>

#include <iostream>

int main(int count, char** words) {
  if (count != 3) return 2;
  const std::vector<std::string> inputs = {words[1]};
  const std::vector<std::string> folder = {words[2]};
  try {
    const xmlmap::Mapping mapping = xmlmap::parse_mapping(xmlmap::infer_mapping(*xmlmap::open_documents(inputs)));
    const xmlmap::Summary summary = xmlmap::flatten(mapping, inputs, xmlmap::Destination{.location = folder.front()});
    for (const auto& [table, rows] : summary.tables) std::cerr << table << ": " << rows << " rows\n";

    std::string xml;
    xmlmap::StringSink sink(xml);
    xmlmap::build(mapping, folder, {.stream = &sink});
    std::cout << xml;
  } catch (const xmlmap::Error& error) {
    std::cerr << "line " << error.place().line << ": " << error.cause() << '\n';
    return 1;
  }
}
