#include "model/schema/schema.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/schema/readers.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

bool is_dtd_file(const std::filesystem::path& file) { return lower_case(file.extension().string()) == ".dtd"; }

}  // namespace

bool Wildcard::allows(const std::string& uri) const { return (std::ranges::count(namespaces, uri) != 0) != all_but; }

std::shared_ptr<const Schema> Schema::load(std::span<const std::filesystem::path> files, const Limits& limits) {
  auto schema = std::make_shared<Schema>();
  schema->source = files.front();
  schema->limits = limits;
  if (std::ranges::none_of(files, is_dtd_file)) {
    read_xsds(files, *schema);
  } else if (files.size() == 1) {
    read_dtd(files.front(), *schema);
  } else {
    throw Error(ErrorCode::mapping, {*std::ranges::find_if(files, is_dtd_file)},
                "a DTD cannot be combined with other schemas", "name one DTD, or only XSDs");
  }
  return schema;
}

bool is_schema_file(const std::filesystem::path& file) {
  return is_dtd_file(file) || lower_case(file.extension().string()) == ".xsd";
}

std::vector<const ElementType*> ElementDeclaration::possible_types() const {
  std::vector<const ElementType*> types;
  const auto add = [&](const ElementType* one) {
    if (!one->is_error && std::ranges::count(types, one) == 0) types.push_back(one);
  };
  for (const Alternative& alternative : alternatives) add(alternative.type);
  // Beside alternatives, `xs:anyType` would only hide what those say.
  const bool may_keep_own = !alternatives.empty() && alternatives.back().test != nullptr && type->base != nullptr;
  if (may_keep_own) add(type);
  return types.empty() ? std::vector{type} : types;
}

bool ElementType::is_derived_from(const ElementType& ancestor, Derivations barred) const {
  Derivations used;
  for (const ElementType* type = this; type != nullptr && !used.overlaps(barred); type = type->base) {
    if (type == &ancestor) return true;
    const auto is_member = [&](const ElementType* member) { return type->is_derived_from(*member, barred); };
    if (type->is_simple && !barred.restriction && std::ranges::any_of(ancestor.union_members, is_member)) return true;
    (type->extends_base ? used.extension : used.restriction) = true;
  }
  return false;
}

}  // namespace xmlmap
