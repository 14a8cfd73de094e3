// Every formula, each file after those that it uses. lanes.h says how to include this.

#include "formulas/basic.inc"

#include "formulas/arithmetic.inc"
#include "formulas/exponential.inc"
#include "formulas/logarithm.inc"
#include "formulas/trigonometric.inc"
#include "formulas/wide.inc"

#include "formulas/erf.inc"
#include "formulas/gelu.inc"
#include "formulas/hyperbolic.inc"
#include "formulas/inverse_trigonometric.inc"
#include "formulas/power.inc"

#include "formulas/gamma.inc"
#include "formulas/zeta.inc"

#include "formulas/polygamma.inc"

#include "formulas/composites.inc"
