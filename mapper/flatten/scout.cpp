#include "mapper/flatten/scout.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap::flattening {

Scout::Scout(const Plan& plan, const Checks& checks, const XmlOptions& options, bool has_rejects,
             StrangerLog& strangers)
    : plan_(plan),
      options_(options),
      has_rejects_(has_rejects),
      strangers_(strangers),
      automaton_(plan, checks),
      reader_(automaton_, options.limits),
      input_(options),
      scanner_(automaton_, options.limits) {}

void Scout::read(Parcel& parcel) {
  Load& load = parcel.load;
  if (load.prolog && !load.failure) load.piece.prepare();
  if (load.is_piece()) return read_segments(parcel);
  read_documents(parcel);
  strangers_.add(automaton_.take_strangers());
}

void Scout::read_documents(Parcel& parcel) {
  Load& load = parcel.load;
  parcel.documents = parcel.pool.take();
  if (load.table != nullptr) read_rows(parcel);
  for (const Document& file : load.files) {
    const auto read_file = [&](Block& block) { read_opened(input_.open(file.open(), file.name), block, {}); };
    if (!read_document(parcel, file.name, read_file)) return;
  }
  if (!load.prolog) return;
  read_document(parcel, load.prolog->source, [&](Block& block) {
    automaton_.start_document(block, load.prolog->source, load.prolog->first_line);
    reader_.start(*load.prolog);
    reader_.read(load.piece);
    automaton_.end_document();
  });
}

void Scout::read_segments(Parcel& parcel) {
  if (!parcel.guess || parcel.load.failure || parcel.load.prolog->needs_libxml2) return;
  if (std::exchange(guess_, parcel.guess) != parcel.guess) scanner_.forget_tags();
  // A guess that keeps failing should not cost much more than reading the piece.
  constexpr int most_tries = 200;
  const std::string_view text = parcel.load.piece.bytes.view();
  std::size_t from = 0;
  for (int tries = 0; tries < most_tries && (from = find_start_tag(text, guess_->start, from)) != text.npos; ++tries) {
    from = read_segment(parcel, from);
  }
}

std::size_t Scout::read_segment(Parcel& parcel, std::size_t begin) {
  Piece& piece = parcel.load.piece;
  std::unique_ptr<Block> block = parcel.pool.take();
  automaton_.start_inside(*block, parcel.load.prolog->source, guess_->automaton);
  scanner_.start_inside(*parcel.load.prolog, guess_->lexer);
  std::optional<Automaton::Progress> progress;
  try {
    const std::size_t stop = scanner_.scan(piece, begin, piece.bytes.size());
    if (scanner_.element_in_content() != nullptr) progress = automaton_.progress_to(piece.offset + stop);
  } catch (const NeedsContext&) {
    // The element is left to the spine.
  } catch (const Error&) {
    // So is this one: the guess may be wrong, and if not, the spine meets the same error.
  }
  if (!progress) progress = automaton_.progress_to_last_child();
  const std::size_t end = progress->children == 0 ? begin : progress->offset - piece.offset;
  std::set<Stranger> strangers = automaton_.take_strangers();
  // This segment may not count, so the next one must meet them again.
  if (strangers_.wants_any_of(strangers)) scanner_.forget_tags();
  if (end == begin) {
    parcel.pool.give(std::move(block));
  } else {
    block->truncate(progress->rows);
    std::vector<Automaton::RelativePosition> positions = automaton_.relative_positions();
    std::erase_if(positions, [&](const auto& position) { return position.position > progress->children; });
    parcel.segments.push_back({begin, end, progress->children, scanner_.expansion(), std::move(positions),
                               std::move(block), std::move(strangers)});
  }
  return std::max(end + 1, scanner_.last_tag_offset());
}

void Scout::read_rows(Parcel& parcel) {
  RowBatch& batch = parcel.load.rows;
  parcel.load.table->decode(batch);
  const TableRows& rows = batch.tables.front();
  auto flaw = batch.flaws.begin();
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (flaw != batch.flaws.end() && flaw->row == index) {
      add_bad_document(*parcel.documents, plan_, (flaw++)->bad);
      continue;
    }
    const std::span<const Cell> row = rows.row(index);
    std::string_view text = row[0].text();
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    const std::string_view document = trimmed(Cell::padded(text)).text();
    if (document.empty()) continue;
    const std::uint64_t line = rows.lines[index] + std::count(text.data(), document.data(), '\n');
    const auto read_cell = [&](Block& block) {
      read_opened(input_.open_text(document, batch.source, line), block,
                  row.subspan(1, plan_.mapping().embedded->keep.size()));
    };
    if (!read_document(parcel, batch.source, read_cell)) return;
    std::vector<Block::Fault>& faults = parcel.documents->faults;
    if (!faults.empty() && faults.back().bad.table.empty() && faults.back().bad.data.empty())
      faults.back().bad.data = document;
  }
}

/// False if the run must end.
template <class Read>
bool Scout::read_document(Parcel& parcel, const std::string& source, Read read) {
  Block& block = *parcel.documents;
  const std::uint32_t first_row = block.rows.size();
  ++parcel.document_count;
  try {
    read(block);
    return true;
  } catch (const Error&) {
    block.truncate(first_row);
    if (has_rejects_ && reject_document(std::current_exception(), plan_, source, block)) return true;
    parcel.failure = std::current_exception();
    return false;
  }
}

void Scout::read_opened(const Prolog& prolog, Block& block, std::span<const Cell> kept) {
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
