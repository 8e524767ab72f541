#include <algorithm>
#include <mutex>
#include <set>

#include "io/xml/document_reader.hpp"
#include "mapper/inference/passes.hpp"
#include "mapper/inference/survey/speculative_surveyor.hpp"
#include "mapper/run/pipeline.hpp"
#include "model/nearest.hpp"

namespace xmlmap::inference {
namespace {

/// Scans pieces in order, but for the records that speculative readers have read ahead on the other threads.
class SampleReader {
 public:
  SampleReader(DocumentSource& samples, const XmlOptions& xml, const InferOptions& options, Survey& survey)
      : samples_(samples),
        xml_(xml),
        skips_malformed_(options.rejects.has_value()),
        pipeline_(options),
        items_(pipeline_.slots()),
        input_(xml),
        survey_(survey),
        surveyor_(survey, options.limits),
        reader_(surveyor_, options.limits) {}

  void run() {
    pipeline_.run([&](std::size_t slot) { return take(items_[slot]); },
                  {{Pipeline::Order::any, [&](std::size_t slot, std::size_t) { read_ahead(items_[slot]); }},
                   {Pipeline::Order::as_taken, [&](std::size_t slot, std::size_t) { scan(items_[slot]); }}});
    // A malformed sample may have had a root that no other has.
    if (!sound_roots_.empty()) {
      std::erase_if(survey_.top.children, [&](const Shape& root) { return !sound_roots_.contains(&root); });
    }
  }

 private:
  struct Item {
    Piece piece;
    std::shared_ptr<const Prolog> prolog;
    std::shared_ptr<const RecordGuess> guess;
    std::optional<SpeculativeSurveyor>
        speculative;  ///< it lasts for as long as its guess does, and all that it reads is adopted
  };

  /// False if `work` found its document malformed, and that is no reason to stop.
  template <class Work>
  bool attempt(const Work& work) const {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (!skips_malformed_ || error.code() != ErrorCode::malformed) throw;
      return false;
    }
  }

  bool take(Item& item) {
    while (true) {
      std::optional<Document> document;
      if (!taking_ && !(document = samples_.next())) return false;
      const bool has_piece = attempt([&] {
        if (document) taking_ = std::make_shared<const Prolog>(input_.open(document->open(), document->name));
        item.guess = document ? nullptr : guess();
        input_.next(item.piece, xml_.piece_bytes, item.guess ? item.guess->start : std::string_view());
      });
      item.prolog = taking_;
      if (!has_piece || item.piece.is_last) taking_.reset();
      if (has_piece) return true;
    }
  }

  void read_ahead(Item& item) const {
    item.piece.prepare();
    if (item.prolog->needs_libxml2) item.guess.reset();
    if (!item.guess) return;
    if (!item.speculative || item.speculative->guess() != item.guess) item.speculative.emplace(item.guess, xml_.limits);
    if (item.speculative->read(item.piece, *item.prolog)) return;
    item.guess.reset();
    item.speculative.reset();
  }

  void scan(Item& item) {
    if (item.prolog != scanning_) {
      scanning_ = item.prolog;
      is_sound_ = true;
      surveyor_.start_document(scanning_->source);
      reader_.start(*scanning_);
    }
    is_sound_ = is_sound_ && attempt([&] { read(item); });
    if (!is_sound_) item.speculative.reset();
    if (is_sound_ && item.piece.is_last) sound_roots_.insert(surveyor_.root());
  }

  void read(Item& item) {
    std::size_t from = 0;
    std::size_t adopted = 0;
    if (item.guess) {
      from = item.speculative->begin();
      reader_.scanner()->scan(item.piece, 0, from);
      if (item.speculative->report_to(*reader_.scanner(), surveyor_)) {
        adopted = item.speculative->end() - from;
        from += adopted;
      } else {
        item.speculative.reset();
      }
    }
    reader_.read(item.piece, from);
    const std::size_t lasting = surveyor_.count_lasting_elements();
    if (adopted >= item.piece.bytes.size() / 2 || pipeline_.threads() == 1 || reader_.scanner() == nullptr) return;
    std::optional<RecordGuess> next = guess_records(*reader_.scanner(), surveyor_, std::max<std::size_t>(lasting, 1));
    const std::lock_guard lock(guess_mutex_);
    if (next && (!guess_ || *guess_ != *next)) guess_ = std::make_shared<RecordGuess>(std::move(*next));
  }

  [[nodiscard]] std::shared_ptr<const RecordGuess> guess() {
    const std::lock_guard lock(guess_mutex_);
    return guess_;
  }

  DocumentSource& samples_;
  const XmlOptions& xml_;
  bool skips_malformed_;
  Pipeline pipeline_;
  std::vector<Item> items_;

  XmlInput input_;
  std::shared_ptr<const Prolog> taking_;

  Survey& survey_;
  Surveyor surveyor_;
  DocumentReader<Surveyor> reader_;
  std::shared_ptr<const Prolog> scanning_;
  bool is_sound_ = true;
  std::set<const Shape*> sound_roots_;
  std::mutex guess_mutex_;
  std::shared_ptr<const RecordGuess> guess_;
};

/// Where names were too many to keep apart, the first ones join the rest.
void merge_into_wildcard(Shape& shape) {
  const ShapeName name = shape.children.back().name;
  if (std::ranges::any_of(shape.children, [&](const Shape& child) { return child.name.uri() != name.uri(); })) {
    return shape.keep_as_markup(Markup::open);
  }
  std::list<Shape> all = std::exchange(shape.children, {});
  Shape& any = shape.add_child(name);
  any.site.repeats = true;
  // In pairs, since a merge takes time for all that both sides have.
  while (all.size() > 1) {
    for (auto one = all.begin(); one != all.end() && std::next(one) != all.end(); one = all.erase(std::next(one))) {
      one->merge(std::move(*std::next(one)));
    }
  }
  any.merge(std::move(all.front()));
}

void settle(Shape& shape) {
  if (!shape.children.empty() && shape.children.back().name.local() == "*") merge_into_wildcard(shape);
  if (shape.markup != Markup::no) shape.children.clear();
  for (Shape& child : shape.children) settle(child);
}

}  // namespace

Survey survey_samples(DocumentSource& samples, const Schema* schema, const InferOptions& options) {
  XmlOptions xml{.limits = options.limits, .piece_bytes = options.piece_bytes};
  if (schema && schema->is_dtd()) xml.dtd = dtd_from(*schema->parsed_dtd);
  Survey survey;
  SampleReader(samples, xml, options, survey).run();
  settle(survey.top);
  return survey;
}

void keep_root(Shape& top, const std::string& name) {
  std::vector<std::string> names;
  for (const Shape& root : top.children) names.push_back(root.name.local());
  std::erase_if(top.children,
                [&](const Shape& root) { return root.name.local() != name && root.name.qualified() != name; });
  if (top.children.empty())
    throw Error(ErrorCode::usage, {}, "no sample has the root " + name, suggestion(name, names));
}

}  // namespace xmlmap::inference
