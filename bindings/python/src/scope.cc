#include "bindings/python/src/scope.h"

#include <nanobind/stl/string.h>

#include "bindings/python/src/tensor.h"

namespace tapeline::python {

tl_context* eager_context = nullptr;
tl_context* main_thread_context = nullptr;
pthread_t main_thread;
size_t open_scopes = 0;

namespace {

PyObject* innermost_variable = nullptr;

// Borrowed from the context variable. It may have been closed, or be another thread's.
PyObject* Innermost() {
  PyObject* scope = nullptr;
  if (PyContextVar_Get(innermost_variable, nullptr, &scope) < 0) throw nb::python_error();
  Py_XDECREF(scope);
  return scope == Py_None ? nullptr : scope;
}

void SetInnermost(nb::handle scope) {
  Steal(PyContextVar_Set(innermost_variable, scope ? scope.ptr() : Py_None));
}

bool IsOwnFrame(PyFrameObject* frame) {
  const nb::object globals = Steal(PyFrame_GetGlobals(frame));
  PyObject* const package = PyDict_GetItemString(globals.ptr(), "__package__");
  return package && PyUnicode_Check(package) &&
         PyUnicode_CompareWithASCIIString(package, "tapeline") == 0;
}

void Break(const Recording& recording, const std::string& reason) {
  Check(tl_trace_break(recording.context.get(), reason.c_str()));
}

}  // namespace

Scope::Scope(OwnedContext context, std::shared_ptr<Recording> recording)
    : context_(std::move(context)), recording_(std::move(recording)) {
  if (Scope* outer = Current()) {
    outer_ = nb::find(outer);
    is_taped_ = outer->is_taped_;
    if (!recording_) recording_ = outer->recording_;
  }
}

Scope* Scope::Current() {
  // A task or a thread may have been given a copy of the variable, and outlive the block.
  for (PyObject* link = Innermost(); link;) {
    Scope* scope = nb::inst_ptr<Scope>(link);
    if (scope->thread_ == PyThreadState_Get()) return scope;
    link = scope->outer_.ptr();
  }
  return nullptr;
}

void Scope::Enter(nb::handle self) {
  Scope& scope = *nb::inst_ptr<Scope>(self);
  if (scope.thread_ || Current() != (scope.outer_ ? nb::inst_ptr<Scope>(scope.outer_) : nullptr)) {
    Raise("FailedPreconditionError",
          "this block is open already, or was first opened inside another");
  }
  SetInnermost(self);
  scope.thread_ = PyThreadState_Get();
  ++open_scopes;
}

void Scope::Exit(nb::handle self) {
  Scope& scope = *nb::inst_ptr<Scope>(self);
  if (!std::exchange(scope.thread_, nullptr)) return;
  --open_scopes;
  // Generators can close blocks out of order.
  if (Innermost() == self.ptr()) SetInnermost(scope.outer_);
}

Entered::Entered(tl_context* context, std::shared_ptr<Recording> recording)
    : scope_(nb::cast(Scope(OwnedContext(tl_context_retain(context)), std::move(recording)))) {
  scope().set_taped();  // nothing is known of what lies under it
  Scope::Enter(scope_);
}

Entered::~Entered() {
  if (Slot([&] { Scope::Exit(scope_); }) < 0) PyErr_WriteUnraisable(nullptr);
}

std::string UserFile(int32_t& line) {
  nb::object link = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  while (auto* frame = reinterpret_cast<PyFrameObject*>(link.ptr())) {
    if (!IsOwnFrame(frame)) {
      line = PyFrame_GetLineNumber(frame);
      const nb::object file = link.attr("f_code").attr("co_filename");
      return PyBytes_AS_STRING(Steal(PyUnicode_EncodeFSDefault(file.ptr())).ptr());
    }
    link = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(frame)));
  }
  line = 0;
  return "";
}

void BreakHere(const char* reason) {
  const Recording* recording = CurrentRecording();
  if (!recording) return;
  int32_t line = 0;
  const std::string file = UserFile(line);
  Break(*recording, file + ":" + std::to_string(line) + ": " + reason);
}

void BindScope(nb::module_& module) {
  Check(tl_eager_new(nullptr, &eager_context));
  Check(tl_eager_new(nullptr, &main_thread_context));
  main_thread =
      nb::cast<pthread_t>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  pthread_atfork(nullptr, nullptr, [] { main_thread = pthread_self(); });
  innermost_variable = Steal(PyContextVar_New("tapeline.scope", nullptr)).release().ptr();

  nb::class_<Scope>(module, "Scope")
      .def("__enter__", Scope::Enter)
      .def("__exit__", [](nb::handle self, const nb::args&) { Scope::Exit(self); });
  module.def("no_grad_scope", [] { return Scope::Over(tl_no_grad_new); });
  module.def("break_here", BreakHere);
  module.def("break_recording", [](const std::string& reason) {
    if (const Recording* recording = CurrentRecording()) Break(*recording, reason);
  });
  module.def("is_plain_eager", [] { return Scope::Current() == nullptr; });
  module.def("is_recording", [] { return CurrentRecording() != nullptr; });
  module.def("capture", [](nb::handle tensor, const char* name) {
    Recording* recording = CurrentRecording();
    if (!recording) Raise("FailedPreconditionError", "no call is being recorded");
    recording->captures.push_back(nb::borrow(tensor));
    Check(tl_trace_call_capture(recording->call, RequireTensor(tensor), name));
  });
}

}  // namespace tapeline::python
