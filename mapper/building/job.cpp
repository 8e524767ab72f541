#include "mapper/building/job.hpp"

#include <fmt/core.h>

#include <atomic>

#include "mapper/building/link/row_packer.hpp"
#include "mapper/building/plan/written_tree.hpp"
#include "mapper/building/settle/settle.hpp"
#include "mapper/building/validate/chunk_checks.hpp"
#include "mapper/run/publish.hpp"

namespace xmlmap::building {
namespace {

void note_rows(Summary& summary, std::uint64_t rows, std::string_view what) {
  if (rows > 0) summary.notes.push_back(fmt::format("{} {}", counted(rows, "row"), what));
}

void note_appended(Summary& summary, const MatchedRows& matched, OnConflict policy) {
  std::uint64_t added = 0;
  for (const Summary::TableCount& table : summary.tables) added += table.rows;
  const std::uint64_t changed = policy == OnConflict::keep ? 0 : matched.different;
  summary.notes.push_back(
      fmt::format("{} added, {} changed, {} unchanged", counted(added, "row"), changed, matched.all - changed));
  note_rows(summary, matched.different - changed, "had other values than the document, which keeps its own");
}

std::vector<FileId> files_of(const std::vector<Input>& inputs, const validating::Check* check,
                             std::vector<FileId> files) {
  for (const std::string& path : check != nullptr ? check->rule_files() : std::vector<std::string>()) {
    if (const std::optional<FileStatus> file = regular_file_at(path)) files.push_back(file->id);
  }
  for (const Input& input : inputs) {
    if (input.file) files.push_back(input.file->id);
  }
  return files;
}

}  // namespace

Job::Job(const Plan& the_plan, std::vector<Input> the_inputs)
    : plan(the_plan),
      inputs(std::move(the_inputs)),
      check(plan.options.validate ? validating::make_check(plan.mapping, plan.options.limits) : nullptr),
      overwrites(plan.mapping, files_of(inputs, check.get(), plan.options.other_inputs), plan.options),
      routes(plan, inputs),
      pipeline(plan.options),
      workspace(plan.options),
      input_rows(plan.options.rejects ? std::make_unique<InputRows>(inputs, plan.options) : nullptr),
      rejected_rows(plan.options.rejected_rows ? std::make_unique<RejectedRows>(plan, inputs, workspace, overwrites)
                                               : nullptr),
      bad_rows(plan.options, workspace, origins, input_rows.get(), rejected_rows.get()),
      records(std::make_unique<RecordStore>(workspace)) {}

void Job::pack(std::size_t input, const std::function<bool(std::string_view)>& take) {
  struct Work {
    RowBatch batch;
    ByteBuffer packed;
    ByteBuffer as_found;
    Origin last = 0;
  };
  TableSource& source = *inputs[input].source;
  const Origin base = origins.next_base();
  std::vector<Work> slots(pipeline.slots());
  for (Work& slot : slots) inputs[input].prepare(slot.batch);
  std::vector<std::optional<RowPacker>> packers(pipeline.threads());
  std::atomic<bool> is_wanted = true;

  const auto read = [&](std::size_t slot) { return is_wanted && source.read(slots[slot].batch); };
  const auto packer_of = [&](std::size_t thread) -> RowPacker& {
    return packers[thread] ? *packers[thread] : packers[thread].emplace(plan, routes.feeds(input), base);
  };
  // Parts must be taken in order as they are made, so such a batch is packed in its turn.
  const bool packs_in_parts = RowPacker::needs_parts(plan);
  const auto decode = [&](std::size_t slot, std::size_t thread) {
    if (input_rows) input_rows->pack_text(input, slots[slot].batch, slots[slot].as_found);
    inputs[input].decode(slots[slot].batch);
    if (input_rows) input_rows->pack_values(input, slots[slot].batch, slots[slot].as_found);
    if (!packs_in_parts) slots[slot].last = packer_of(thread).pack(slots[slot].batch, slots[slot].packed);
  };
  const auto take_if_wanted = [&](std::string_view packed) { is_wanted = is_wanted && take(packed); };
  const auto hand_over = [&](std::size_t slot, std::size_t thread) {
    Work& work = slots[slot];
    if (packs_in_parts) {
      origins.extend(base, work.batch.source, base, source);
      work.last = packer_of(thread).pack(work.batch, work.packed, take_if_wanted);
    }
    origins.extend(base, work.batch.source, work.last, source);
    if (input_rows) input_rows->add(input, base, work.last, work.as_found.view());
    take_if_wanted(work.packed.view());
  };
  pipeline.run(read, {{Pipeline::Order::any, decode}, {Pipeline::Order::as_taken, hand_over}});
}

void Job::settle() { building::settle(plan, routes, records, workspace, bad_rows); }

void Job::reject_records(RecordStore& rejections) {
  RecordCursor cursor(rejections);
  while (const Record rejection = cursor.next()) records->add(2 * plan.levels.size(), rejection);
  settle();
}

void Job::ensure_a_document() {
  // Settling leaves the records inside a rejected one behind, so a store with records may still have no document.
  const std::size_t root = plan.document_level().id;
  const auto has_document = [&] {
    ChunkCutter cutter(plan, *records);
    Chunk chunk;
    while (cutter.added()[root] == 0 && cutter.fill(chunk)) continue;
    return cutter.added()[root] > 0;
  };
  if (has_document()) return;
  records = std::make_unique<RecordStore>(workspace);
  std::vector<Cell> values(plan.constants.size());
  Target targets[3];
  for (std::size_t id = 0; id <= root; ++id) {
    const Level& level = plan.levels[id];
    const ValueRules rules(plan, level, level.scope->fields);
    rules.fill(values.data());
    ByteBuffer cells;
    pack_cells(cells, values.data(), level.stored);
    static_cast<void>(targets[id + 1].enter(targets[id], level, "", 0, SIZE_MAX));
    const auto parent_size = static_cast<std::uint16_t>(targets[id].path().size());
    records->add(id, {.parent_size = parent_size, .level = level.id}, targets[id + 1].path(), cells.view());
  }
  if (plan.groups->empty() || plan.levels[root].computes_late) return;
  settle();
  if (!has_document()) {
    throw Error(ErrorCode::data, plan.root().node->place, "the document is bad, even with no rows in it",
                "run it without --rejects to see the first fault");
  }
}

void Job::render(const std::function<Renderer()>& make_renderer, const std::function<void(const XmlChunk&)>& take) {
  render(make_renderer, nullptr, [&](const XmlChunk& written, std::vector<validating::Fault>&) {
    take(written);
    return true;
  });
}

void Job::render(const std::function<Renderer()>& make_renderer, ChunkChecks* checks,
                 const std::function<bool(const XmlChunk&, std::vector<validating::Fault>&)>& take) {
  ChunkCutter cutter(plan, *records);
  std::vector<Chunk> chunks(pipeline.slots());
  std::vector<XmlChunk> written(pipeline.slots());
  std::vector<Renderer> renderers(pipeline.threads());
  const auto write = [&](std::size_t slot, std::size_t thread) {
    if (!renderers[thread]) renderers[thread] = make_renderer();
    renderers[thread](chunks[slot], written[slot]);
    if (checks != nullptr) checks->check_ahead(written[slot], slot, thread);
  };
  std::atomic<bool> is_wanted = true;
  std::vector<validating::Fault> no_faults;
  const auto hand_over = [&](std::size_t slot, std::size_t) {
    if (is_wanted) is_wanted = take(written[slot], checks != nullptr ? checks->check_in_order(slot) : no_faults);
  };
  std::uint64_t count = 0;
  const auto cut = [&](std::size_t slot) {
    written[slot].number = count++;
    return is_wanted && cutter.fill(chunks[slot]);
  };
  pipeline.run(cut, {{Pipeline::Order::any, write}, {Pipeline::Order::as_taken, hand_over}});
  added = cutter.added();
  matched = cutter.matched();
}

Summary Job::publish(const std::function<void()>& publish_documents) {
  Rejects& rejects = bad_rows.complete();
  Summary summary{.rejects = rejects.count()};
  for (const TableId table : picked_tables(plan)) {
    const Level& level = plan.level_of(table);
    const std::uint64_t nested = level.recursion == nullptr ? 0 : added[level.recursion->id];
    summary.tables.push_back({level.scope->name, added[level.id] + nested});
  }
  summary.documents = plan.options.append ? 1 : added[plan.document_level().id];
  for (const Input& input : inputs) {
    for (std::string& note : input.source->notes()) summary.notes.push_back(std::move(note));
  }
  if (const std::vector<std::string> absent = tables_without_input(plan, inputs);
      !absent.empty() && !plan.options.append)
    summary.notes.push_back("there was no input for " + some_of(absent, absent.size()));
  std::ranges::move(notes_on_unwritten_steps(plan.mapping), std::back_inserter(summary.notes));
  std::ranges::move(plan.programs.notes(), std::back_inserter(summary.notes));
  if (plan.options.append) note_appended(summary, matched, plan.options.on_conflict);
  note_rows(summary, bad_rows.taken_along, "left out along with rejected ones");
  if (!plan.options.limit) note_rows(summary, bad_rows.filtered, "left out by `where` or a join");
  std::ranges::copy(notes, std::back_inserter(summary.notes));
  std::ranges::copy(warnings, std::back_inserter(summary.notes));
  if (rejected_rows) std::ranges::move(rejected_rows->write(*input_rows), std::back_inserter(summary.notes));
  publish_run(plan.options, summary, rejects,
              [&] { rejected_rows ? rejected_rows->publish_with(publish_documents) : publish_documents(); });
  return summary;
}

}  // namespace xmlmap::building
