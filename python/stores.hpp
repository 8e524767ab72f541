#pragma once

#include <nanobind/nanobind.h>

namespace xmlmap {

/// Adds what lets Python serve inputs by their address, as Spark does with `pyarrow.fs`.
void define_stores(nanobind::module_& native);

}  // namespace xmlmap
