#include "io/workbook/read_back.hpp"

#include <algorithm>
#include <vector>

#include "io/files/packed/unpack.hpp"
#include "io/workbook/package.hpp"
#include "io/xml/reader.hpp"

namespace xmlmap {
namespace {

struct RowMeter final : PartHandler {
  void start(const Tag& tag, std::span<const Attribute> /*attributes*/, const XmlPosition& position) override {
    if (tag.local == "sheetData") begin = position.extent().end;
  }
  void end(const Tag& tag, const XmlPosition& position) override {
    if (tag.local == "sheetData") row_bytes.push_back(position.extent().begin - begin);
  }

  std::uint64_t begin = 0;
  std::vector<std::uint64_t> row_bytes;  ///< of each sheet so far
};

}  // namespace

bool reads_back_whole(const std::filesystem::path& file, const std::string& name,
                      std::span<const std::uint64_t> row_bytes) {
  RowMeter meter;
  try {
    const auto archive = zip_reader(std::make_shared<SeekableFile>(StoredFile(file, nullptr)), name);
    while (archive->next()) read_xml(std::make_unique<BorrowedSource>(*archive), name, meter);
  } catch (const Error&) {
    return false;
  }
  return std::ranges::equal(meter.row_bytes, row_bytes);
}

}  // namespace xmlmap
