#pragma once

// The library's public interface. See docs/library.md.

#include "io/arrow/arrow.hpp"
#include "io/files/input.hpp"
#include "io/files/store.hpp"
#include "mapper/build.hpp"
#include "mapper/check.hpp"
#include "mapper/convert.hpp"
#include "mapper/flatten.hpp"
#include "mapper/infer.hpp"
#include "mapper/infer_and_flatten.hpp"
#include "mapper/infer_and_load.hpp"
#include "mapper/open_mapping.hpp"
#include "mapper/sign_off.hpp"
#include "mapper/split.hpp"
#include "mapper/validate.hpp"
#include "model/load/load.hpp"
