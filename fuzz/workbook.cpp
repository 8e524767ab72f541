// The input is the XML parts of a workbook, which are put into a sound zip file.

#include "io/workbook/workbook.hpp"

#include <boost/crc.hpp>

#include <array>
#include <map>

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "io/files/packed/unpack.hpp"
#include "tests/io/text/text_support.hpp"

namespace xmlmap::fuzz {
namespace {

constexpr auto part_names =
    std::to_array<std::string_view>({"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml",
                                     "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "_rels/.rels"});

std::string little_endian(std::uint64_t number, int bytes) {
  std::string text;
  for (; bytes > 0; --bytes, number >>= 8) text += static_cast<char>(number);
  return text;
}

/// With no compression.
std::string zip_of(const Texts& parts) {
  std::string members;
  std::string directory;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    boost::crc_32_type sum;
    sum.process_bytes(parts[i].data(), parts[i].size());
    const std::string size = little_endian(parts[i].size(), 4);
    std::string header = little_endian(20, 10) + little_endian(sum.checksum(), 4);
    header.append(size).append(size).append(little_endian(part_names[i].size(), 4));
    directory.append("PK\1\2").append(little_endian(20, 2)).append(header).append(10, '\0');
    directory.append(little_endian(members.size(), 4)).append(part_names[i]);
    members.append("PK\3\4").append(header).append(part_names[i]).append(parts[i]);
  }
  const std::string count = little_endian(parts.size(), 2);
  return members + directory + "PK\5\6" + little_endian(0, 4) + count + count + little_endian(directory.size(), 4) +
         little_endian(members.size(), 6);
}

void drain(TableSource& source) {
  for (RowBatch batch; source.next(batch);) continue;
  static_cast<void>(source.notes());
}

void read_workbook(std::string_view input) {
  static const std::vector<TableLayout> layouts =
      test::text_table("grower, day date, arrived datetime, unit_price decimal, qty integer, potted boolean");
  const std::string path = write_scratch_file("in.xlsx", zip_of(parts_of(input, part_names.size())));
  const InputOptions options{.limits = small_limits, .temp_dir = settings().scratch};
  refusal_of([&] {
    for (const OpenTables& tables : workbook_sources(path, layouts, options)) drain(*tables.source);
  });
  refusal_of([&] { drain(*find_workbook_table(path, Texts{"grower"}, options).source); });
  static_cast<void>(workbook_mapping(path));
}

std::string parts_of_workbook(const std::string& path) {
  StoredFile stored(path, nullptr);
  const std::unique_ptr<ArchiveReader> archive = open_zip(std::make_shared<SeekableFile>(stored), path, {});
  std::map<std::string, ByteBuffer, std::less<>> members;
  while (const auto member = archive->next()) archive->read_more(members[member->name], 1 << 20);
  std::string input;
  for (const std::string_view name : part_names)
    input.append(input.empty() ? "" : between_parts).append(members.find(name)->second.view());
  return input;
}

Texts workbook_seeds() {
  Texts seeds;
  for (const std::filesystem::path& file : files_in("tests/io/workbook", ".xlsx"))
    seeds.push_back(parts_of_workbook(file));
  // A short one, whose mutations more often hit a cell.
  Texts parts = parts_of(seeds.at(0), part_names.size());
  parts[0] = "<worksheet><sheetData><row>";
  for (const char* heading : {"grower", "day", "arrived", "unit_price", "qty", "potted"}) {
    parts[0].append("<c t='inlineStr'><is><t>").append(heading).append("</t></is></c>");
  }
  parts[0] +=
      R"(</row><row r='2'><c r='A2' t='s'><v>0</v></c><c s='1'><v>46391</v></c>
<c t='d'><v>2027-01-04T09:30:00</v></c>
<c s='3'><v>1.5E-2</v></c><c t='e'><f>1/0</f><v>#DIV/0!</v></c><c t='b'><v>1</v></c></row><row><c s='2'><v>0.25</v></c></row>
</sheetData><mergeCells><mergeCell ref='B2:B3'/></mergeCells></worksheet>)";
  parts[1] = "<sst><si><r><t>a_x000D_</t></r><rPh><t>b</t></rPh></si></sst>";
  parts[2] = R"(<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[Red]0.000" days"'/></numFmts>
<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='21'/><xf numFmtId='164'/></cellXfs></styleSheet>)";
  std::string& short_one = seeds.emplace_back();
  for (const std::string& part : parts) short_one.append(short_one.empty() ? "" : between_parts).append(part);
  return seeds;
}

const Listed workbook_target({"workbook", read_workbook, workbook_seeds, "io/workbook", true});

}  // namespace
}  // namespace xmlmap::fuzz
