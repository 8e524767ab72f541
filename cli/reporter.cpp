#include "cli/reporter.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "cli/left_behind.hpp"
#include "cli/progress_bar.hpp"
#include "cli/signals.hpp"
#include "io/files/output.hpp"
#include "io/tables/open.hpp"

namespace xmlmap::cli {
namespace {

/// A run with a ledger says what became of its inputs, and any other only how many documents it had.
std::string inputs_text(const Summary& summary) {
  using enum InputTally::Status;
  const auto count = [&](InputTally::Status status) {
    return std::ranges::count(summary.inputs, status, &InputTally::status);
  };
  if (std::ranges::all_of(summary.inputs, [](const InputTally& input) { return input.sha256.empty(); })) {
    return summary.documents > 1 ? counted(summary.documents, "document") + '\n' : "";
  }
  return fmt::format("{}: {} loaded, {} skipped, {} rejected\n", counted(summary.inputs.size(), "document"),
                     count(loaded), count(skipped), count(rejected));
}

std::string summary_text(const Summary& summary, const RunOptions& options) {
  constexpr std::ptrdiff_t most_empty_listed = 5;
  std::vector<Summary::TableCount> tables = summary.tables;
  const auto is_empty = [](const Summary::TableCount& table) { return table.rows == 0; };
  const std::size_t folded =
      std::ranges::count_if(tables, is_empty) > most_empty_listed ? std::erase_if(tables, is_empty) : 0;
  std::size_t width = 0;
  for (const Summary::TableCount& table : tables) width = std::max(width, table.table.size() + 1);
  std::string text;
  for (const auto& [table, rows] : tables) text += fmt::format("{:<{}} {}\n", table + ':', width, counted(rows, "row"));
  if (folded > 0) text += counted(folded, "table") + " with no rows\n";
  text += inputs_text(summary);
  if (summary.rejects > 0) {
    text += counted(summary.rejects, "reject") + (options.rejects == "-" ? "\n" : " in " + *options.rejects + '\n');
  }
  for (const std::string& note : summary.notes) text += fmt::format("note: {}\n", note);
  return text + left_behind_text(summary.left_behind);
}

void add_load_counts(const Summary& summary, nlohmann::ordered_json& report) {
  for (const RowChanges& changes : summary.changes) {
    report["changes"][changes.table] = {{"inserted", changes.inserted},
                                        {"updated", changes.updated},
                                        {"unchanged", changes.unchanged},
                                        {"deleted", changes.deleted}};
  }
  auto& inputs = report["inputs"] = nlohmann::ordered_json::array();
  for (const InputTally& input : summary.inputs) {
    inputs.push_back(
        {{"source", input.source}, {"status", input.status_name()}, {"rows", input.rows}, {"rejects", input.rejects}});
    if (!input.sha256.empty()) inputs.back()["sha256"] = input.sha256;
  }
}

std::string summary_json(const Summary& summary, double seconds) {
  using Json = nlohmann::ordered_json;
  Json rows = Json::object();
  for (const Summary::TableCount& table : summary.tables) rows[table.table] = table.rows;
  Json repairs = Json::array();
  for (const RepairCount& made : summary.repairs) {
    repairs.push_back(
        {{"kind", made.name()}, {"count", made.count}, {"source", made.first.source}, {"line", made.first.line}});
  }
  Json report = {
      {"tables", rows},     {"documents", summary.documents}, {"rejects", summary.rejects},
      {"repairs", repairs}, {"notes", summary.notes},         {"left_behind", left_behind_json(summary.left_behind)},
      {"seconds", seconds}};
  add_load_counts(summary, report);
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

void Reporter::add_options(CLI::App& app) {
  app.add_flag("-q,--quiet", quiet_, "No progress bar and no summary");
  app.add_option("--report", report_, "Write the summary as JSON (-: standard error)")->type_name("FILE");
}

ExitStatus Reporter::run(RunOptions& options, bool uses_standard_output, const std::function<Summary()>& work) const {
  options.control = &cancel_on_signals();
  if (!is_standard_stream(report_)) options.other_outputs.push_back(report_);
  // Opened first, so that a report that cannot be written fails the run before its work.
  OutputFiles files;
  const std::unique_ptr<ByteSink> report =
      report_.empty() ? nullptr : files.create(report_ == "-" ? "/dev/stderr" : report_);

  const auto start = std::chrono::steady_clock::now();
  std::optional<ProgressBar> bar;
  if (!quiet_ && isatty(STDERR_FILENO) && !(uses_standard_output && isatty(STDOUT_FILENO))) {
    bar.emplace(options.control->progress);
  }
  options.around_publishing = [&](const Summary& summary, const std::function<void()>& publish) {
    if (report) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      report->write(summary_json(summary, elapsed.count()));
      report->finish();
    }
    see_run_through();
    files.publish(OutputFiles::Sync::no, publish);
  };
  const Summary summary = work();
  bar.reset();
  // The outputs are in place, so a summary that cannot be shown must not fail the run.
  if (!quiet_) std::fputs(summary_text(summary, options).c_str(), stderr);
  return summary.rejects > 0 ? done_with_rejects : done;
}

}  // namespace xmlmap::cli
