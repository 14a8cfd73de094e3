// The extension module. The package's Python files are its only users.
#include "bindings/python/src/support.h"

NB_MODULE(_native, module) {
  using namespace tapeline::python;
  // Objects that are still alive when the interpreter exits are no fault of a program's.
  nb::set_leak_warnings(false);
  for (const auto bind : {BindScope, BindTensor, BindExchange, BindOps, BindTrees, BindGradients,
                          BindTransforms, BindFunctions, BindFiles, BindControl, BindProfile,
                          BindTraining, BindGuards, BindJit, BindPlugins}) {
    bind(module);
  }
  module.def("version", tl_version);
  module.def("live_bytes", tl_live_bytes);
}
