#pragma once

// The library's public interface, which is all that the command line and Python use. See docs/library.md.

#include "io/arrow/arrow.hpp"
#include "io/files/input.hpp"
#include "io/files/output.hpp"
#include "io/preview.hpp"
#include "mapper/build.hpp"
#include "mapper/check.hpp"
#include "mapper/flatten.hpp"
#include "mapper/infer.hpp"
#include "mapper/infer_and_flatten.hpp"
#include "mapper/language.hpp"
#include "mapper/overwrites.hpp"
#include "mapper/split.hpp"
#include "model/load/load.hpp"
#include "model/schema/schema.hpp"
