#include "mapper/flatten/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/validate/validator.hpp"
#include "mapper/flatten/scout.hpp"
#include "mapper/flatten/spine.hpp"
#include "mapper/flatten/unmatched.hpp"
#include "mapper/run/pipeline.hpp"
#include "mapper/run/rejects.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap::flattening {
namespace {

std::unique_ptr<CompiledSchema> schema_to_validate(const Mapping& mapping, const FlattenOptions& options) {
  if (!options.validate) return nullptr;
  if (mapping.schema) return std::make_unique<CompiledSchema>(mapping.schema);
  throw Error(ErrorCode::usage, {}, "--validate needs a schema",
              "name one with --schema, or with schema: in the mapping");
}

/// A limit counts rows in order, and few of them.
RunOptions on_one_thread_if_limited(RunOptions options) {
  if (options.limit) options.threads = 1;
  return options;
}

class Run {
 public:
  Run(const Mapping& mapping, Feed& feed, const XmlOptions& xml, const FlattenTarget& target,
      const FlattenOptions& options)
      : feed_(feed),
        xml_(xml),
        plan_(mapping),
        outputs_(plan_, options, target.medium),
        schema_(schema_to_validate(mapping, options)),
        checks_{options.strict, schema_.get()},
        rejects_(options),
        sink_(target.open(outputs_.layouts)),
        spine_(plan_, checks_, outputs_, options, *sink_),
        pipeline_(on_one_thread_if_limited(options)),
        parcels_(pipeline_.slots()),
        workers_(pipeline_.threads()),
        matched_(plan_.nodes().size()) {
    if (options.limit) limit_.emplace(outputs_, *options.limit);
    for (const TableLayout& layout : outputs_.layouts) summary_.tables.push_back({layout.name});
  }

  Summary run() {
    using enum Pipeline::Order;
    const std::vector<Pipeline::Stage> stages = {
        {any, [&](std::size_t slot, std::size_t thread) { worker(thread).scout.read(parcels_[slot]); }},
        {as_taken, [&](std::size_t slot, std::size_t) { spine_.advance(parcels_[slot]); }},
        {any, [&](std::size_t slot, std::size_t thread) { finish(parcels_[slot], worker(thread).finisher); }},
        {as_taken, [&](std::size_t slot, std::size_t) { write(parcels_[slot]); }}};
    do {
      pipeline_.run([&](std::size_t slot) { return take(parcels_[slot]); }, stages);
    } while (spine_.has_ready_blocks() && !is_limit_reached_);

    add_notes();
    rejects_.publish();
    sink_->commit();
    std::ranges::copy(sink_->notes(), std::back_inserter(summary_.notes));
    summary_.rejects = rejects_.count();
    return std::move(summary_);
  }

 private:
  struct Worker {
    Scout scout;
    Finisher finisher;
  };

  Worker& worker(std::size_t thread) {
    if (!workers_[thread]) {
      workers_[thread].reset(
          new Worker{{plan_, checks_, xml_, outputs_.has_rejects}, {outputs_, *sink_, limit_ ? &*limit_ : nullptr}});
    }
    return *workers_[thread];
  }

  /// While blocks that waited are coming out, parcels start empty.
  bool take(Parcel& parcel) {
    parcel.clear();
    if (is_limit_reached_) return false;
    if (spine_.has_ready_blocks()) return true;
    parcel.guess = pipeline_.threads() > 1 ? spine_.guess() : nullptr;
    has_input_ = has_input_ && feed_.next(parcel.load, parcel.guess ? parcel.guess->start : std::string_view());
    return has_input_;
  }

  void finish(Parcel& parcel, Finisher& finisher) {
    for (std::size_t index = 0; index < parcel.ready.size(); ++index) {
      Block& block = *parcel.ready[index];
      finisher.finish(block);
      if (!limit_) continue;
      Finisher::share_fates(block);
      if ((is_limit_reached_ = limit_->is_reached_after(block))) parcel.ready.resize(index + 1);
    }
  }

  void write(Parcel& parcel) {
    for (const std::unique_ptr<Block>& block : parcel.ready) {
      for (const BadRow& bad : block->rejects) rejects_.add(bad);
      sink_->write(block->batch);
      for (std::size_t table = 0; table < summary_.tables.size(); ++table) {
        summary_.tables[table].rows += block->batch.tables[table].size();
      }
      for (std::size_t node = 0; node < block->matched.size(); ++node) matched_[node] |= block->matched[node];
      taken_with_rejects_ += block->taken_with_rejects;
    }
    summary_.documents += parcel.document_count;
    if (parcel.failure && !is_limit_reached_) std::rethrow_exception(parcel.failure);
  }

  void add_notes() {
    summary_.notes = feed_.notes();
    if (taken_with_rejects_ > 0) {
      summary_.notes.push_back(fmt::format("{} more rows went with the rejected ones", taken_with_rejects_));
    }
    if (is_limit_reached_ || summary_.documents == 0) return;
    std::set<Stranger> strangers = spine_.states().strangers();
    for (const std::unique_ptr<Worker>& its : workers_) {
      if (its) strangers.insert(its->scout.states().strangers().begin(), its->scout.states().strangers().end());
    }
    std::ranges::copy(report_unmatched(plan_, matched_, strangers), std::back_inserter(summary_.notes));
  }

  Feed& feed_;
  const XmlOptions& xml_;
  const Plan plan_;
  const Outputs outputs_;
  const std::unique_ptr<CompiledSchema> schema_;
  const Checks checks_;
  Rejects rejects_;
  const std::unique_ptr<TableSink> sink_;
  Spine spine_;
  const Pipeline pipeline_;
  std::vector<Parcel> parcels_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::optional<RowLimit> limit_;

  bool has_input_ = true;
  bool is_limit_reached_ = false;
  std::vector<std::uint32_t> matched_;
  std::uint64_t taken_with_rejects_ = 0;
  Summary summary_;
};

}  // namespace

XmlOptions xml_options_for(const Mapping& mapping, const FlattenOptions& options) {
  const bool has_dtd = mapping.schema && mapping.schema->parsed_dtd;
  return {options.limits, has_dtd ? dtd_from(*mapping.schema->parsed_dtd) : nullptr, options.piece_bytes,
          options.use_libxml2};
}

Summary run(const Mapping& mapping, Feed& feed, const XmlOptions& xml, const FlattenTarget& target,
            const FlattenOptions& options) {
  return Run(mapping, feed, xml, target, options).run();
}

}  // namespace xmlmap::flattening
