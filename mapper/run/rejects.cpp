#include "mapper/run/rejects.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "io/files/descriptor.hpp"
#include "io/text/text.hpp"

namespace xmlmap {
namespace {

class StandardError final : public ByteSink {
 public:
  void write(std::string_view bytes) override { write_all(STDERR_FILENO, bytes, "<stderr>"); }
};

}  // namespace

std::string cause_of(const BadRow& row) {
  const std::string subject = row.table + (row.table.empty() || row.column.empty() ? "" : ".") + row.column;
  return subject.empty() ? row.reason : subject + ": " + row.reason;
}

Rejects::Rejects(const RunOptions& options)
    : is_allowed_(options.rejects.has_value()),
      take_(options.take_bad_row),
      files_(options.temp_dir),
      most_(options.max_rejects) {
  if (!options.rejects || take_) return;
  sink_ = *options.rejects == "-" ? std::make_unique<StandardError>() : files_.create(*options.rejects);
  unwritten_ = "source,line,table,column,reason,data\n";
}

void Rejects::add(const BadRow& row) {
  if (take_) take_(row);
  if (!allowed()) {
    throw Error(ErrorCode::bad_row, row.place, cause_of(row),
                row.hint + (row.hint.empty() ? "" : ", or ") + "go on with --rejects FILE");
  }
  if (most_ && count_ == *most_) {
    throw Error(ErrorCode::bad_row, row.place, cause_of(row),
                fmt::format("this is one bad row more than --max-rejects {} allows", *most_));
  }
  ++count_;
  if (take_) return;
  const std::string line = row.place.line > 0 ? std::to_string(row.place.line) : "";
  append_csv_row(unwritten_,
                 std::array<std::string_view, 6>{row.place.source, line, row.table, row.column, row.reason, row.data});
  constexpr std::size_t enough_to_write = 64 << 10;
  if (unwritten_.size() < enough_to_write) return;
  sink_->write(unwritten_);
  unwritten_.clear();
}

void Rejects::finish() {
  if (!sink_) return;
  sink_->write(unwritten_);
  sink_->finish();
}

}  // namespace xmlmap
