#include "mapper/flattening/read/speculative_reader.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap::flattening {

SpeculativeReader::SpeculativeReader(const Plan& plan, const Checks& checks, const XmlOptions& options,
                                     bool has_rejects)
    : plan_(plan),
      options_(options),
      has_rejects_(has_rejects),
      automaton_(plan, checks),
      reader_(automaton_, options.limits),
      input_(options),
      scanner_(automaton_, options.limits) {}

void SpeculativeReader::read(WorkItem& item) {
  Load& load = item.load;
  if (load.prolog && !load.failure) load.piece.prepare();
  automaton_.use_projections(load.projections);
  if (load.is_piece()) return read_segments(item);
  read_documents(item);
  item.repairs = reader_.take_repairs();
  item.left_behind = automaton_.losses().take().certain;
}

void SpeculativeReader::read_documents(WorkItem& item) {
  Load& load = item.load;
  item.documents = item.pool.take();
  if (load.table != nullptr) read_rows(item);
  for (const Document& file : load.files) {
    const auto read_file = [&](RowBlock& block) { read_opened(input_.open(file.open(), file.name), block, {}); };
    if (!read_document(item, file.name, read_file) || !read_following(item, file.name, {})) return;
  }
  if (!load.following.bytes.empty()) {
    input_.continue_with(load.following);
    read_following(item, load.following.file.name, {});
  }
  if (!load.prolog) return;
  const std::uint32_t first_row = item.documents->rows.size();
  const bool is_read = read_document(item, load.prolog->source, [&](RowBlock& block) {
    automaton_.start_document(block, load.prolog->source, load.prolog->first_line);
    reader_.start(*load.prolog);
    reader_.read(load.piece);
    automaton_.end_document();
  });
  if (is_read) item.documents->rows[first_row].follows_document = load.prolog->follows_another;
}

void SpeculativeReader::read_segments(WorkItem& item) {
  if (!item.guess || item.load.failure || item.load.prolog->needs_libxml2) return;
  if (std::exchange(guess_, item.guess) != item.guess) scanner_.forget_tags();
  read_runs(item.load.piece, guess_->start, [&](std::size_t begin) { return read_segment(item, begin); });
}

void SpeculativeReader::start_segment(const WorkItem& item, RowBlock& block) {
  automaton_.start_inside(block, item.load.prolog->source, guess_->handler);
  scanner_.start_inside(*item.load.prolog, guess_->lexer);
}

std::size_t SpeculativeReader::read_segment(WorkItem& item, std::size_t begin) {
  Piece& piece = item.load.piece;
  std::unique_ptr<RowBlock> block = item.pool.take();
  start_segment(item, *block);
  std::optional<Automaton::Progress> progress;
  try {
    const std::size_t stop = scanner_.scan(piece, begin, piece.bytes.size());
    if (scanner_.element_in_content() != nullptr) progress = automaton_.progress_to(piece.offset + stop);
  } catch (const NeedsContext&) {
    // The element is left to the ordered reader.
  } catch (const Error&) {
    // So is this one: the guess may be wrong, and if not, the ordered reader meets the same error.
  }
  const bool has_read_further = !progress;
  if (!progress) progress = automaton_.progress_to_last_child();
  const std::size_t end = progress->children == 0 ? begin : progress->offset - piece.offset;
  const std::size_t next = std::max(end + 1, scanner_.last_tag_offset());
  if ((has_read_further || end == begin) && automaton_.losses().has_any()) {
    // Rows can be cut off after the last whole child, but what was left behind must be counted anew.
    automaton_.losses().discard_document();
    block->clear();
    start_segment(item, *block);
    if (end > begin) scanner_.scan(piece, begin, end);
  }
  if (end == begin) {
    item.pool.give(std::move(block));
  } else {
    block->truncate(progress->rows);
    std::vector<Automaton::RelativePosition> positions = automaton_.relative_positions();
    std::erase_if(positions, [&](const auto& position) { return position.position > progress->children; });
    item.segments.push_back(
        {{.begin = begin, .end = end, .expansion = scanner_.expansion(), .repairs = scanner_.take_repairs(end)},
         progress->children,
         std::move(positions),
         std::move(block),
         automaton_.losses().take(),
         automaton_.take_checked(progress->children)});
  }
  return next;
}

void SpeculativeReader::read_rows(WorkItem& item) {
  const std::string& source = item.load.rows.source;
  const auto take = [&](std::string_view document, std::uint64_t line, std::span<const Cell> kept) {
    kept = kept.first(plan_.mapping().embedded->keep.size());
    const auto read_cell = [&](RowBlock& block) { read_opened(input_.open_text(document, source, line), block, kept); };
    std::vector<RowBlock::Fault>& faults = item.documents->faults;
    const std::size_t earlier = faults.size();
    if (!read_document(item, source, read_cell) || !read_following(item, source, kept)) return false;
    for (RowBlock::Fault& fault : std::span(faults).subspan(earlier)) {
      if (fault.bad.table.empty() && fault.bad.data.empty()) fault.bad.data = document;
    }
    return true;
  };
  item.load.for_each_embedded([&](const BadRow& bad) { add_bad_document(*item.documents, plan_, bad); }, take);
}

/// Reads the further documents of the file or cell that is open. False if the run must end.
bool SpeculativeReader::read_following(WorkItem& item, const std::string& source, std::span<const Cell> kept) {
  const auto read_next = [&](RowBlock& block) { read_opened(input_.open_following(), block, kept); };
  while (input_.has_following()) {
    const std::uint32_t first_row = item.documents->rows.size();
    if (!read_document(item, source, read_next)) return false;
    item.documents->rows[first_row].follows_document = true;
  }
  return true;
}

/// False if the run must end.
template <class Read>
bool SpeculativeReader::read_document(WorkItem& item, const std::string& source, Read read) {
  RowBlock& block = *item.documents;
  const std::uint32_t first_row = block.rows.size();
  ++item.document_count;
  // A document may fail before the automaton hears of it, and must not take the counts of the one before along.
  automaton_.losses().start_document(source);
  try {
    read(block);
    return true;
  } catch (const Error&) {
    block.truncate(first_row);
    automaton_.losses().discard_document();
    if (has_rejects_ && reject_document(std::current_exception(), plan_, source, block)) return true;
    item.failure = std::current_exception();
    return false;
  }
}

void SpeculativeReader::read_opened(const Prolog& prolog, RowBlock& block, std::span<const Cell> kept) {
  const std::size_t first_cell = block.cells.size();
  automaton_.start_document(block, prolog.source, prolog.first_line, kept);
  reader_.start(prolog);
  // A small file is one piece, unless it turns out to be compressed.
  for (std::size_t size = 8 * options_.piece_bytes;; size *= 2) {
    input_.next(piece_, size);
    piece_.prepare();
    reader_.read(piece_);
    if (piece_.is_last) break;
    automaton_.end_piece();
    block.own_cells(first_cell);
  }
  automaton_.end_document();
  block.own_cells(first_cell);
}

}  // namespace xmlmap::flattening
