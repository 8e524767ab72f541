#include <algorithm>
#include <set>

#include "io/xml/read_ahead.hpp"
#include "mapper/inference/passes.hpp"
#include "mapper/inference/survey/surveyor.hpp"
#include "mapper/run/pipeline.hpp"
#include "mapper/run/xml_reading.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::inference {
namespace {

using SurveyReader = AdoptingReader<Surveyor, Surveyor::Context>;

/// Surveys the records of one piece after another on one guess. All that it reads must be adopted.
struct SpeculativeSurveyor : RecordRun {
  SpeculativeSurveyor(SurveyReader::Guess on, const Survey& whole, const Limits& limits)
      : guess(std::move(on)),
        survey{.namespaces = whole.namespaces},
        surveyor(survey, limits, &guess->handler),
        scanner(surveyor, limits) {}

  /// False if it found no run of whole records.
  bool read(Piece& piece, const Prolog& prolog) {
    const std::string_view text = piece.bytes.view();
    begin = find_start_tag(text, guess->start, 0);
    if (begin == std::string_view::npos) return false;
    surveyor.start_document(prolog.source);
    scanner.start_inside(prolog, guess->lexer);
    try {
      const std::size_t second_tag = scanner.scan(piece, begin, std::min(text.find('<', begin + 1), text.size()));
      first = surveyor.root();
      end = scanner.scan(piece, second_tag, text.size());
    } catch (const Error&) {
      // The guess may be wrong, and if not, the ordered reader meets the same error.
      return false;
    }
    expansion = scanner.expansion();
    repairs = scanner.take_repairs();
    const KnownTag* element = scanner.element_in_content();
    return element != nullptr && element->depth == guess->lexer.depth;
  }

  SurveyReader::Guess guess;
  Survey survey;
  Surveyor surveyor;
  Scanner<Surveyor> scanner;
  const Shape* first = nullptr;
};

/// Surveys all samples, on all threads. See io/xml/read_ahead.hpp.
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
        reader_(surveyor_, options.limits, Surveyor::context_inside) {}

  Repairs run() {
    pipeline_.run([&](std::size_t slot) { return take(items_[slot]); },
                  {{Pipeline::Order::any, [&](std::size_t slot, std::size_t) { read_ahead(items_[slot]); }},
                   {Pipeline::Order::as_taken, [&](std::size_t slot, std::size_t) { scan(items_[slot]); }}});
    // A malformed sample may have had a root that no other has.
    if (!sound_roots_.empty()) {
      std::erase_if(survey_.top.children, [&](const Shape& root) { return !sound_roots_.contains(&root); });
    }
    return reader_.take_repairs();
  }

 private:
  struct Item {
    Piece piece;
    std::shared_ptr<const Prolog> prolog;
    SurveyReader::Guess guess;
    std::optional<SpeculativeSurveyor> speculative;  ///< set if it has read ahead in this piece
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
      const bool is_following = !taking_ && input_.has_following();
      if (!taking_ && !is_following && !(document = samples_.next())) return false;
      const bool has_piece = attempt([&] {
        if (document) taking_ = std::make_shared<const Prolog>(input_.open(document->open(), document->name));
        if (is_following) taking_ = std::make_shared<const Prolog>(input_.open_following());
        item.guess = document || is_following || pipeline_.threads() == 1 ? nullptr : reader_.guess();
        input_.next(item.piece, xml_.piece_bytes, item.guess ? item.guess->start : std::string_view());
      });
      item.prolog = taking_;
      if (!has_piece || item.piece.is_last) taking_.reset();
      if (has_piece) return true;
    }
  }

  void read_ahead(Item& item) const {
    item.piece.prepare();
    if (!item.guess || item.prolog->needs_libxml2) return item.speculative.reset();
    if (!item.speculative || item.speculative->guess != item.guess)
      item.speculative.emplace(item.guess, survey_, xml_.limits);
    if (!item.speculative->read(item.piece, *item.prolog)) item.speculative.reset();
  }

  void scan(Item& item) {
    if (item.prolog != scanning_) {
      scanning_ = item.prolog;
      is_sound_ = true;
      surveyor_.start_document(scanning_->source);
      reader_.start(*scanning_);
    }
    bool is_adopted = false;
    const auto adopt = [&](SpeculativeSurveyor& run) { return is_adopted = surveyor_.adopt(run.surveyor, *run.first); };
    std::span<SpeculativeSurveyor> runs;
    if (item.speculative) runs = {&*item.speculative, 1};
    is_sound_ = is_sound_ && attempt([&] { reader_.read_adopting(item.piece, item.guess, runs, adopt); });
    if (!is_adopted) item.speculative.reset();
    if (is_sound_ && item.piece.is_last) sound_roots_.insert(surveyor_.root());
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
  SurveyReader reader_;
  std::shared_ptr<const Prolog> scanning_;
  bool is_sound_ = true;
  std::set<const Shape*> sound_roots_;
};

/// Where the names of a namespace were too many to keep apart, the first ones join the rest. `name` is the wildcard.
void merge_into_wildcard(Shape& shape, const ShapeName& name, const Survey& survey) {
  std::vector<std::size_t> indexes;
  for (const Shape& child : shape.children) {
    if (child.name.uri() == name.uri()) indexes.push_back(child.site.index);
  }
  // A "*" without a prefix would match the children of other namespaces too.
  const bool may_lack_prefix =
      name.uri().empty() || std::ranges::count(survey.declarations, NamespaceDeclaration{"", name.uri()}) > 0;
  if (may_lack_prefix && indexes.size() < shape.children.size()) return shape.keep_as_markup(Markup::open);
  Shape& any = shape.merge_children(indexes);
  any.name = name;
  any.other_names.clear();
  any.site.repeats = true;
}

void settle(Shape& shape, const Survey& survey) {
  if (shape.markup != Markup::no) shape.children.clear();
  std::vector<ShapeName> wildcards;
  for (const Shape& child : shape.children) {
    if (child.name.is_wildcard()) wildcards.push_back(child.name);
  }
  for (const ShapeName& name : wildcards) {
    if (shape.markup == Markup::no) merge_into_wildcard(shape, name, survey);
  }
  for (Shape& child : shape.children) settle(child, survey);
}

}  // namespace

Survey survey_samples(DocumentSource& samples, const Schema* schema, const InferOptions& options,
                      const Namespaces* namespaces, Repair repair) {
  XmlOptions xml{.limits = options.limits, .piece_bytes = options.piece_bytes};
  if (schema && schema->is_dtd()) xml.dtd = dtd_from(*schema->parsed_dtd);
  set_repairs(xml, options, repair, namespaces);
  // A schema knows names by their real namespaces.
  Survey survey{.namespaces = schema == nullptr ? namespaces : nullptr};
  const Repairs repairs = SampleReader(samples, xml, options, survey).run();
  if (options.repairs_made != nullptr) *options.repairs_made = repairs;
  settle(survey.top, survey);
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
