#pragma once

#include "model/shared_library.hpp"
