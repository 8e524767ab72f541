// What the ordered reader does for a document that is read in parts: setting bookmarks, and starting and ending at one.

#include <algorithm>

#include "mapper/flattening/read/ordered_reader.hpp"

namespace xmlmap::flattening {
namespace {

std::vector<std::shared_ptr<SharedRow>> rows_open_after(const RowBlock& block) {
  std::vector<std::shared_ptr<SharedRow>> rows;
  for (const RowBlock::Link& link : block.links) {
    if (link.goes_on) rows.push_back(link.shared);
  }
  // Unnamed loops side by side are linked in one order when they start, and in another when they are resumed.
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return row->level->index; });
  return rows;
}

void tell_outcomes(const RowBlock& block, const Bookmark& bookmark) {
  const std::vector<std::shared_ptr<SharedRow>> rows = rows_open_after(block);
  if (rows.size() != bookmark.rows.size()) {
    throw Error(ErrorCode::io, block.place_of(0), "the file has changed since it was split", "split it again");
  }
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i]->outcome = bookmark.rows[i];
}

}  // namespace

void OrderedReader::set_bookmark_if_due(const Piece& piece) {
  const std::uint64_t offset = piece.offset + piece.bytes.size();
  const std::uint64_t last = bookmarks_.empty() ? 0 : bookmarks_.back()->offset;
  const KnownTag* element = reader_.scanner() != nullptr ? reader_.scanner()->element_in_content() : nullptr;
  if (offset - last < *parts_.bookmark_every || element == nullptr || automaton_.has_listeners()) return;
  const std::vector<std::shared_ptr<SharedRow>> rows = rows_open_after(*block_);
  const auto must_stay_whole = [&](const auto& row) {
    const LevelUse& use = outputs_.levels[row->level->index];
    return row->level->is_in_doubt || use.is_undivided || use.is_totalled;
  };
  if (std::ranges::any_of(rows, must_stay_whole)) return;

  block_->bookmark = bookmarks_.emplace_back(std::make_shared<Bookmark>());
  Bookmark& bookmark = *block_->bookmark;
  bookmark.offset = offset;
  bookmark.line = piece.line_at(piece.bytes.size());
  bookmark.rows = rows;
  std::vector<const Tag*> open;
  for (const Tag* tag = element; tag != nullptr; tag = tag->parent) open.insert(open.begin(), tag);
  Packer packer(bookmark.reading);
  packer.put(open.size());
  for (const Tag* tag : open) {
    packer.put_text(tag->qualified);
    packer.put(tag->declarations.size());
    for (const auto& [prefix, uri] : tag->declarations) {
      packer.put_text(prefix);
      packer.put_text(uri);
    }
  }
  automaton_.pack(packer);
}

void OrderedReader::start_at_bookmark(const Bookmark& bookmark) {
  Unpacker unpacker(bookmark.reading.view());
  std::vector<const Tag*> open(unpacker.take_count<std::size_t>());
  for (const Tag*& tag : open) {
    const std::string name(unpacker.take_text());
    std::vector<NamespaceDeclaration> declarations(unpacker.take_count<std::size_t>());
    for (NamespaceDeclaration& declaration : declarations)
      declaration = {std::string(unpacker.take_text()), std::string(unpacker.take_text())};
    tag = &reader_.scanner()->reopen(name, declarations);
  }
  automaton_.unpack(unpacker, open, *block_, prolog_->source);
  tell_outcomes(*block_, bookmark);
  for (const RowBlock::Link& link : block_->links)
    link.shared->number = link.shared->outcome->number + first_row_number_;
}

void OrderedReader::end_at_bookmark(const Bookmark& bookmark) { tell_outcomes(*block_, bookmark); }

}  // namespace xmlmap::flattening
