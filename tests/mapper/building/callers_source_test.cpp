#include <boost/test/unit_test.hpp>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "tests/support/building.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(callers_source)

/// One row, whose cells end where readable memory does.
class UnpaddedSource final : public TableSource {
 public:
  explicit UnpaddedSource(std::size_t cells) : cells_(cells) {
    ::mprotect(pages_ + page_, page_, PROT_NONE);
    std::memset(pages_ + page_ - 3, 'x', 3);
  }
  ~UnpaddedSource() override { ::munmap(pages_, 2 * page_); }

  bool read(RowBatch& batch) override {
    batch.clear();
    if (cells_ == 0) return false;
    batch.tables[0].cells.assign(std::exchange(cells_, 0), Cell::padded({pages_ + page_ - 3, 3}));
    batch.tables[0].lines.push_back(1);
    return true;
  }

 private:
  std::size_t cells_;
  std::size_t page_ = ::sysconf(_SC_PAGESIZE);
  char* pages_ =
      static_cast<char*>(::mmap(nullptr, 2 * page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
};

std::string built_from_cells(std::size_t cells) {
  const auto open = [&](std::span<const TableLayout>) {
    std::vector<OpenTables> opened;
    opened.push_back({.tables = {0}, .source = std::make_unique<UnpaddedSource>(cells)});
    return opened;
  };
  std::string xml;
  StringSink sink(xml);
  build(Building("tree: {d: {r: {$loop: r, $column: v}}}").mapping(), BuildSource{.open = open}, {.stream = &sink});
  return xml;
}

BOOST_AUTO_TEST_CASE(cells_need_no_padding) { BOOST_TEST(built_from_cells(1) == "<d><r>xxx</r></d>\n"); }

BOOST_AUTO_TEST_CASE(a_row_of_another_width_is_refused) {
  BOOST_TEST(contains(error_of([] { built_from_cells(2); }).cause(), "2 cells"));
}

BOOST_AUTO_TEST_SUITE_END()
