#include "mapper/flattening/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/tables/folded.hpp"
#include "mapper/controls/controls.hpp"
#include "mapper/flattening/finish/input_parts.hpp"
#include "mapper/flattening/finish/resent_inputs.hpp"
#include "mapper/flattening/read/load_sizer.hpp"
#include "mapper/flattening/read/ordered_reader.hpp"
#include "mapper/flattening/read/projecting_feed.hpp"
#include "mapper/flattening/read/speculative_reader.hpp"
#include "mapper/matching/report/left_behind.hpp"
#include "mapper/matching/report/unmatched.hpp"
#include "mapper/run/pipeline.hpp"
#include "mapper/run/publish.hpp"
#include "mapper/run/xml_reading.hpp"
#include "mapper/validating/check.hpp"
#include "mapper/validating/warning_log.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::flattening {
namespace {

std::unique_ptr<validating::Check> check_for(const Mapping& mapping, const FlattenOptions& options) {
  if (!options.validate) return nullptr;
  if (auto check = validating::make_check(mapping, options.limits)) return check;
  throw Error(ErrorCode::usage, {}, "--validate needs a schema or rules",
              "name them with --schema or --rules, or with schema: or rules: in the mapping");
}

/// A limit counts rows in order, and few of them.
RunOptions on_one_thread_if_limited(RunOptions options) {
  if (options.limit) options.threads = 1;
  return options;
}

std::unique_ptr<TableSink> open_sink_for(const Mapping& mapping, const std::vector<TableLayout>& layouts,
                                         const FlattenTarget& target, const RunOptions& options) {
  return target.medium == Medium::records && !target.nests ? open_with_controls(mapping, layouts, options, target.open)
                                                           : open_folding(layouts, target.open);
}

class NoSink final : public TableSink {
 public:
  void write(RowBatch& /*batch*/) override {}
  void commit() override {}
};

class Run {
 public:
  Run(const Plan& plan, Feed& feed, const XmlOptions& xml, const FlattenTarget& target, const FlattenOptions& options,
      const Parts& parts)
      : options_(options),
        target_(target),
        feed_(feed),
        xml_(xml),
        plan_(plan),
        outputs_(plan_, options, target, parts.only != nullptr),
        sizer_(plan, xml.piece_bytes, outputs_.programs ? outputs_.programs->fan_out() : 1, options.memory),
        check_(check_for(plan.mapping(), options)),
        checks_{.strict = options.strict,
                .check = check_.get(),
                .options = validating::CheckOptions::beside_rows(options),
                .warnings = &warnings_,
                .xml = &xml},
        rejects_(options),
        sink_(open_sink_for(plan.mapping(), outputs_.layouts, target, options)),
        ordered_reader_(plan_, checks_, outputs_, options, *sink_, parts),
        is_whole_input_(parts.only == nullptr),
        pipeline_(on_one_thread_if_limited(options)),
        items_(pipeline_.slots()),
        workers_(pipeline_.threads()) {
    all_.matched.resize(plan_.nodes().size());
    if (options.limit) limit_.emplace(outputs_, *options.limit);
    for (const TableLayout& layout : outputs_.layouts) summary_.tables.push_back({layout.name});
  }

  std::vector<std::shared_ptr<Bookmark>> skim() {
    read_all({});
    if (!repairs_.keep_offsets()) return {};
    for (const std::shared_ptr<Bookmark>& bookmark : ordered_reader_.bookmarks()) {
      for (const std::shared_ptr<SharedRow>& row : bookmark->rows) {
        if (!row->fault || !outputs_.levels[row->level->index].matters) continue;
        row->fault->place.source = bookmark->rows[0]->cells[Plan::source_slot].text();
        rejects_.add(*row->fault);
      }
    }
    add_notes();
    return ordered_reader_.bookmarks();
  }

  Summary run() {
    using enum Pipeline::Order;
    read_all({{any, [&](std::size_t slot, std::size_t thread) { finish(items_[slot], worker(thread).finisher); }},
              {as_taken, [&](std::size_t slot, std::size_t) { write(items_[slot]); }}});
    add_notes();
    if (target_.complete_inputs) target_.complete_inputs(summary_.inputs);
    sink_->settle({summary_.inputs, summary_.tables, summary_.changes, [&](const BadRow& bad) { rejects_.add(bad); }});
    sink_->prepare_commit();
    std::ranges::copy(sink_->notes(), std::back_inserter(summary_.notes));
    summary_.rejects = rejects_.count();
    publish_run(options_, summary_, rejects_, [&] { sink_->commit(); });
    return std::move(summary_);
  }

 private:
  struct Worker {
    explicit Worker(Run& run)
        : speculative_reader(run.plan_, run.checks_, run.xml_, run.outputs_.has_rejects),
          finisher(run.outputs_, *run.sink_, run.limit_ ? &*run.limit_ : nullptr) {}
    SpeculativeReader speculative_reader;
    Finisher finisher;
  };

  void read_all(const std::vector<Pipeline::Stage>& output_stages) {
    using enum Pipeline::Order;
    std::vector<Pipeline::Stage> stages = {
        {any, [&](std::size_t slot, std::size_t thread) { worker(thread).speculative_reader.read(items_[slot]); }},
        {as_taken, [&](std::size_t slot, std::size_t) { advance(items_[slot]); }}};
    stages.insert(stages.end(), output_stages.begin(), output_stages.end());
    stages.push_back({as_taken, [&](std::size_t slot, std::size_t) { count(items_[slot]); }});
    do {
      pipeline_.run([&](std::size_t slot) { return take(items_[slot]); }, stages);
    } while (ordered_reader_.has_ready_blocks() && !is_limit_reached_);
  }

  void advance(WorkItem& item) {
    ordered_reader_.advance(item);
    left_behind_.add(std::exchange(item.left_behind, {}));
  }

  Worker& worker(std::size_t thread) {
    if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(*this);
    return *workers_[thread];
  }

  /// While blocks that waited are coming out, work items start empty.
  bool take(WorkItem& item) {
    sizer_.note(item);
    feed_.set_load_bytes(sizer_.load_bytes());
    item.clear();
    if (is_limit_reached_) return false;
    if (ordered_reader_.has_ready_blocks()) return true;
    item.guess = pipeline_.threads() > 1 ? ordered_reader_.guess() : nullptr;
    has_input_ = has_input_ && feed_.next(item.load, item.guess ? item.guess->start : std::string_view());
    return has_input_;
  }

  void finish(WorkItem& item, Finisher& finisher) {
    for (std::size_t index = 0; index < item.ready.size(); ++index) {
      RowBlock& block = *item.ready[index];
      finisher.finish(block);
      if (!limit_) continue;
      Finisher::share_fates(block);
      if ((is_limit_reached_ = limit_->is_reached_after(block))) item.ready.resize(index + 1);
    }
  }

  void write(WorkItem& item) {
    for (const std::unique_ptr<RowBlock>& block : item.ready) {
      for (const BadRow& bad : block->rejects) rejects_.add(bad);
      tally_inputs(block->batch, summary_.inputs);
      // A database checks all keys itself.
      if (target_.medium == Medium::files) resent_.add(block->batch);
      sink_->write(block->batch);
      for (std::size_t table = 0; table < summary_.tables.size(); ++table) {
        summary_.tables[table].rows += block->batch.tables[table].size();
      }
      taken_with_rejects_ += block->taken_with_rejects;
    }
  }

  void count(const WorkItem& item) {
    for (const std::unique_ptr<RowBlock>& block : item.ready) all_.add_matched(*block);
    summary_.documents += item.document_count;
    repairs_.append(item.repairs);
    if (item.failure && !is_limit_reached_) std::rethrow_exception(item.failure);
  }

  void add_notes() {
    summary_.notes = feed_.notes();
    if (is_limit_reached_) repairs_.append(ordered_reader_.unfinished_repairs());
    report_repairs(repairs_, summary_);
    std::ranges::move(warnings_.notes(), std::back_inserter(summary_.notes));
    if (outputs_.programs) std::ranges::copy(outputs_.programs->notes(), std::back_inserter(summary_.notes));
    std::ranges::copy(resent_.notes(), std::back_inserter(summary_.notes));
    if (taken_with_rejects_ > 0) {
      summary_.notes.push_back(counted(taken_with_rejects_, "row") + " left out along with rejected ones");
    }
    if (is_limit_reached_) return;
    summary_.left_behind = report_left_behind(plan_, left_behind_);
    if (!is_whole_input_ || summary_.documents == 0) return;
    // The ledger has kept back the documents that would have matched.
    if (target_.complete_inputs && std::ranges::all_of(summary_.inputs, &InputTally::has_bad_document)) return;
    std::ranges::copy(report_unmatched(plan_, all_.matched, left_behind_), std::back_inserter(summary_.notes));
  }

  const FlattenOptions& options_;
  const FlattenTarget& target_;
  Feed& feed_;
  const XmlOptions& xml_;
  const Plan& plan_;
  const Outputs outputs_;
  LoadSizer sizer_;
  const std::unique_ptr<validating::Check> check_;
  validating::WarningLog warnings_;
  const Checks checks_;
  Rejects rejects_;
  const std::unique_ptr<TableSink> sink_;
  OrderedReader ordered_reader_;
  bool is_whole_input_;
  const Pipeline pipeline_;
  LossLog left_behind_;
  std::vector<WorkItem> items_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::optional<RowLimit> limit_;

  Repairs repairs_;
  ResentInputs resent_{outputs_.layouts};
  bool has_input_ = true;
  bool is_limit_reached_ = false;
  RowBlock all_;  ///< has no rows, only what all blocks matched
  std::uint64_t taken_with_rejects_ = 0;
  Summary summary_;
};

}  // namespace

XmlOptions xml_options_for(const Mapping& mapping, const FlattenOptions& options) {
  const bool has_dtd = mapping.schema && mapping.schema->parsed_dtd;
  XmlOptions xml{.limits = options.limits,
                 .dtd = has_dtd ? dtd_from(*mapping.schema->parsed_dtd) : nullptr,
                 .piece_bytes = options.piece_bytes};
  set_repairs(xml, options, options.validate ? Repair::none : mapping.repair, &mapping.namespaces);
  return xml;
}

Summary run(const Plan& plan, Feed& feed, const XmlOptions& xml, const FlattenTarget& target,
            const FlattenOptions& options, const Part* only) {
  // A part does not show what its outer paths lead to, so `set_bookmarks` leaves the elements whole that they start at.
  const auto projecting =
      plan.projection().paths.empty() || only != nullptr ? nullptr : projecting_feed(feed, plan, options);
  return Run(plan, projecting ? *projecting : feed, xml, target, options, {.only = only}).run();
}

std::vector<std::shared_ptr<Bookmark>> set_bookmarks(const Plan& plan, Feed& feed, const XmlOptions& xml,
                                                     std::uint64_t every, FlattenOptions options) {
  options.rejects.reset();
  options.limit.reset();
  options.first_row_number = 0;
  // The parts may be asked for any table, in any medium, and a database has every generated key.
  options.tables.clear();
  for (const Table& table : plan.mapping().tables) options.tables.push_back(table.name);
  const FlattenTarget nowhere{Medium::database,
                              [](const std::vector<TableLayout>&) { return std::make_unique<NoSink>(); }};
  return Run(plan, feed, xml, nowhere, options, {.bookmark_every = every}).skim();
}

}  // namespace xmlmap::flattening
