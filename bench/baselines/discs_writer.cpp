// The disc catalogue as one would write it by hand on libxml2's streaming writer. It checks nothing.
// Usage: discs_writer IN.txt OUT.xml
#include <libxml/xmlwriter.h>

#include <fstream>
#include <string>

int main(int /*argc*/, char** argv) {
  std::ifstream in(argv[1]);
  xmlTextWriterPtr writer = xmlNewTextWriterFilename(argv[2], 0);
  xmlTextWriterSetIndent(writer, 1);
  xmlTextWriterSetIndentString(writer, BAD_CAST "  ");
  xmlTextWriterStartDocument(writer, nullptr, "UTF-8", nullptr);
  const auto open = [&](const char* name) { xmlTextWriterStartElement(writer, BAD_CAST name); };
  const auto leaf = [&](const char* name, const char* text) {
    xmlTextWriterWriteElement(writer, BAD_CAST name, BAD_CAST text);
  };

  open("Discs");
  char last = 0;
  for (std::string line; std::getline(in, line);) {
    const char type = line[1];
    if (last > '1' && type != last) xmlTextWriterEndElement(writer);
    if (type == '1') {
      if (last != 0) xmlTextWriterEndElement(writer);
      const std::size_t author = line.find(';', 3) + 1;
      const std::size_t day = line.find(';', author) + 1;
      line[author - 1] = line[day - 1] = 0;
      open("Disc");
      leaf("Name", &line[3]);
      leaf("Author", &line[author]);
      leaf("Date", (line.substr(day + 6, 4) + '-' + line.substr(day + 3, 2) + '-' + line.substr(day, 2)).c_str());
    } else {
      if (type != last) open(type == '2' ? "Songs" : "Libraries");
      leaf(type == '2' ? "Song" : "Library", &line[3]);
    }
    last = type;
  }
  xmlTextWriterEndDocument(writer);
  xmlFreeTextWriter(writer);
}
