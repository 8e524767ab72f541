#include "mapper/inference/wide/named_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "mapper/inference/design/words.hpp"

namespace xmlmap::inference {
namespace {

/// Well within what a database allows in a table.
constexpr std::size_t most_named_columns = 250;
constexpr std::size_t most_kinds = 50;
constexpr std::size_t longest_field_name = 200;

constexpr std::string_view naming_words = " name key k n field property attribute attr column col param parameter ";
constexpr std::string_view kind_words = " type kind role code tag label id lang language rel scheme qualifier ";
constexpr std::string_view value_words = " value val v content text string data ";

bool is_plain_value(const Branch& branch) {
  return !branch.has_elements() && !branch.settings.contains("$many") && branch.columns.size() == 1 &&
         branch.columns.front().values != nullptr && !Type{branch.columns.front().kind}.is_markup();
}

/// Such as `name`, `FieldName`, `OptionName` in an `Option`, and `meta_key` beside a `meta_value`.
bool is_naming_word(const std::string& word, const Branch& element) {
  const std::vector<std::string> words = words_of(word);
  const auto is_its_value = [&](const Branch& sibling) {
    return sibling.word == word.substr(0, word.size() - words.back().size()) + "value";
  };
  return is_listed(naming_words, words.back()) &&
         (words.size() == 1 || is_listed(naming_words, words.front()) || word == element.word + '_' + words.back() ||
          std::ranges::any_of(element.children, is_its_value));
}

/// As XPath spells it; nothing if it cannot.
std::optional<std::string> literal_for(const std::string& text) {
  const char quote = text.find('\'') == std::string::npos ? '\'' : '"';
  if (text.size() > longest_field_name || text.find(quote) != std::string::npos) return std::nullopt;
  return quote + text + quote;
}

/// The commonest ones, in their order. The names of the others are added to `left_out`.
std::vector<const NamedField*> commonest(std::vector<const NamedField*> fields, std::vector<std::string>& left_out) {
  std::vector<const NamedField*> by_count = fields;
  std::ranges::stable_sort(by_count, std::greater(), &NamedField::count);
  by_count.resize(std::min(by_count.size(), most_named_columns));
  const std::set kept(by_count.begin(), by_count.end());
  std::erase_if(fields, [&](const NamedField* field) {
    const bool is_kept = kept.contains(field) && literal_for(field->name.value_or(""));
    if (!is_kept) left_out.push_back(in_quotes(field->name.value_or("")));
    return !is_kept;
  });
  return fields;
}

/// Signs before it aside.
bool starts_with_letter(const std::string& name) {
  const auto first = std::ranges::find_if(name, [](unsigned char c) { return c >= 0x80 || std::isalnum(c) != 0; });
  return first != name.end() && (*first < '0' || *first > '9');
}

bool are_data(const NamedFields& all, const FieldNaming& naming) {
  std::uint64_t count = 0;
  for (const NamedField& field : all.fields) count += field.count;
  const std::size_t names = all.fields.size();
  if (naming.is_kind) return names > most_kinds || (naming.name->word == "id" && count == names);
  const auto is_word = [](const NamedField& field) { return starts_with_letter(field.name.value_or("")); };
  return std::ranges::none_of(all.fields, is_word) || (names > most_named_columns && count < 2 * names);
}

class FieldOutliner {
 public:
  FieldOutliner(const Branch& element, const FieldNaming& naming, const NamedField& field)
      : element_(element), naming_(naming), field_(field) {}

  [[nodiscard]] Branch outline() const {
    Branch branch = copy_of(element_);
    const std::string& step = naming_.name->step;
    const std::string name = field_.name.value_or("");
    branch.step += field_.name ? fmt::format("[{}={}]", step, literal_for(name).value_or("")) : "[not(" + step + ")]";
    branch.prefix.clear();
    branch.word = word();
    branch.is_named_by_data = true;
    return branch;
  }

 private:
  [[nodiscard]] std::string word() const {
    const std::string name = field_.name.value_or("");
    const bool can_stand_alone = !naming_.is_kind && starts_with_letter(name);
    return snake_case(can_stand_alone ? name : element_.word + '_' + name);
  }

  /// Without the name, and without the values that this field never has.
  [[nodiscard]] Branch copy_of(const Branch& original) const {
    Branch copy = original;
    copy.columns.clear();
    copy.children.clear();
    if (&original == naming_.value) copy.word.clear();
    for (const Column& column : original.columns) {
      const auto own = field_.values.find(column.values);
      if (own == field_.values.end()) continue;
      const bool keeps_kind = Type{column.kind}.is_markup() || original.settings.contains("$many");
      const std::string name = &original == naming_.value ? word() : original.word;
      copy.columns.push_back(keeps_kind ? column : value_column(own->second, nullptr, field_.count, name, ""));
      copy.columns.back().may_be_large = own->second.has_large;
    }
    if (copy.columns.empty()) copy.settings.clear();
    if (field_.repeats) join_values(copy);
    for (const Branch& child : original.children) {
      if (&child == naming_.name) continue;
      if (Branch one = copy_of(child); one.has_keys()) copy.children.push_back(std::move(one));
    }
    return copy;
  }

  const Branch& element_;
  const FieldNaming& naming_;
  const NamedField& field_;
};

Column keyed_column(const NamedField& field, const std::string& key) {
  const std::string name = field.name.value_or("");
  const std::string element = fmt::format("{}[.={}]/following-sibling::*[1]", key, literal_for(name).value_or(""));
  const std::size_t truths = field.elements.count("true") + field.elements.count("false");
  Column column = value_column(field.values.begin()->second, nullptr, field.count, name, "");
  column.directive = "$xpath";
  column.word = snake_case(name);
  column.xpath = element;
  if (field.elements.contains("string")) column.kind = TypeKind::text;
  if (column.kind == TypeKind::decimal && field.elements == std::set<std::string>{"integer"})
    column.kind = field.values.begin()->second.kind.value_or(column.kind);
  if (truths == field.elements.size()) {
    column.kind = TypeKind::boolean;
    column.xpath = "local-name(" + element + ')';
  } else if (truths > 0) {
    column.xpath = fmt::format("concat({0}, local-name({0}[local-name()='true' or local-name()='false']))", element);
  }
  return column;
}

}  // namespace

std::optional<FieldNaming> naming_of(const Branch& element) {
  const auto find_child = [&](const auto& fits) {
    const auto found = std::ranges::find_if(element.children, fits);
    return found == element.children.end() ? nullptr : &*found;
  };
  FieldNaming naming;
  naming.name = find_child([&](const Branch& one) { return is_plain_value(one) && is_naming_word(one.word, element); });
  naming.is_kind = naming.name == nullptr;
  if (naming.is_kind) {
    naming.name = find_child([](const Branch& one) {
      return is_plain_value(one) && one.kind == Branch::Kind::attribute &&
             (is_listed(kind_words, one.word) || one.word.ends_with("_type"));
    });
  }
  naming.value = !element.columns.empty() ? &element : find_child([&](const Branch& one) {
    return &one != naming.name && !one.columns.empty() && is_listed(value_words, words_of(one.word).back());
  });
  const bool has_one_name = element.step.find_first_of("|*") == std::string::npos;
  return has_one_name && naming.name != nullptr && naming.value != nullptr ? std::optional(naming) : std::nullopt;
}

std::list<Branch> outline_named_fields(const Branch& element, const FieldNaming& naming, const NamedFields& fields,
                                       std::vector<std::string>& left_out) {
  if (are_data(fields, naming)) return {};
  std::vector<const NamedField*> all;
  for (const NamedField& field : fields.fields) all.push_back(&field);
  std::list<Branch> branches;
  for (const NamedField* field : commonest(all, left_out)) {
    Branch& one = branches.emplace_back(FieldOutliner(element, naming, *field).outline());
    if (!one.has_keys()) one.left_out = "it never has a value";
  }
  if (fields.has_more) left_out.emplace_back("further names");
  return branches;
}

const Shape* key_among_children(const Shape& dictionary) {
  const std::list<Shape>& children = dictionary.children;
  if (children.size() < 2) return nullptr;
  const Shape& key = children.front();
  const std::string word = snake_case(key.name.local());
  const bool is_in_property_list = word == "key" && dictionary.name.local() == "dict";
  if (!key.children.empty() || !(is_in_property_list || (key.site.repeats && is_listed(naming_words, word))))
    return nullptr;
  // They alternate: there is a value for each key, and nothing but a key stands before it.
  std::uint64_t values = 0;
  for (const Shape& value : children) {
    if (&value == &key) continue;
    if (!value.site.comes_after(key.site) || std::ranges::count(value.site.follows, true) != 1) return nullptr;
    values += value.count;
  }
  return values == key.count && !key.site.comes_after(key.site) ? &key : nullptr;
}

std::vector<Column> outline_keyed_values(const Shape& dictionary, const std::string& key, const NamedFields& fields,
                                         std::vector<std::string>& left_out) {
  std::vector<const NamedField*> plain;
  for (const NamedField& field : fields.fields) {
    const auto holds_more = [&](const Shape& child) {
      return (!child.children.empty() || child.markup != Markup::no) && field.elements.contains(child.name.local());
    };
    if (field.repeats || std::ranges::any_of(dictionary.children, holds_more)) {
      left_out.push_back(in_quotes(field.name.value_or("")));
    } else {
      plain.push_back(&field);
    }
  }
  std::vector<Column> columns;
  for (const NamedField* field : commonest(plain, left_out)) columns.push_back(keyed_column(*field, key));
  if (fields.has_more) left_out.emplace_back("further names");
  return columns;
}

}  // namespace xmlmap::inference
