// Descriptions of a function for people.
#pragma once

#include <string>

#include "core/function.h"

namespace tapeline {

// A graph in Graphviz's language. Each function that an op holds is drawn once, in a frame.
std::string Draw(const Function& function);

// The parameters, the outputs, and how many ops there are of each type, in held functions too.
std::string Summarize(const Function& function);

}  // namespace tapeline
