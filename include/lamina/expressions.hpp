/// \file
/// Arithmetic on arrays, reductions, indexing and patches: the work between transforms, with no kernel of your own.
#pragma once

#include <lamina/expressions/evaluation.hpp>
#include <lamina/expressions/expression.hpp>
#include <lamina/expressions/functions.hpp>
#include <lamina/expressions/indexing.hpp>
#include <lamina/expressions/operators.hpp>
#include <lamina/expressions/patches.hpp>
