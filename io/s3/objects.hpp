#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/files/store.hpp"
#include "io/s3/address.hpp"

namespace xmlmap::s3 {

/// It has no empty folders, so a prefix that is written with its slash always exists. One without is a folder if there
/// is no object of that name, and some below it.
[[nodiscard]] std::shared_ptr<const Store> store();

/// The addresses of all objects that begin as `address` does, however deep.
[[nodiscard]] std::vector<std::string> objects_starting_with(const std::string& address);

}  // namespace xmlmap::s3
