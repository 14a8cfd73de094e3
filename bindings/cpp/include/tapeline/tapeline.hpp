// Tapeline for C++20: counted handles, operators and exceptions over the C ABI.
//
// Ops go to the thread's current context. That starts as an eager context which all threads share,
// and a tape, a trace or a scope replaces it while it runs a function.
#pragma once

#include "tapeline/cpp/control.hpp"
#include "tapeline/cpp/function.hpp"
#include "tapeline/cpp/jit.hpp"
#include "tapeline/cpp/operators.hpp"
#include "tapeline/cpp/scope.hpp"
#include "tapeline/cpp/tape.hpp"
#include "tapeline/cpp/training.hpp"
#include "tapeline/cpp/transform.hpp"
