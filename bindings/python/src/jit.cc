// The call of a jitted function: a trace whose guards hold, or else the Python function. The
// subclass in tapeline._jit watches that while it is recorded.
#include <nanobind/stl/string.h>
#include <structmember.h>

#include <chrono>
#include <cstddef>
#include <unordered_set>

#include "bindings/python/src/call_key.h"
#include "bindings/python/src/functions.h"

namespace tapeline::python {
namespace {

using OwnedCache = std::unique_ptr<tl_trace_cache, Releaser<tl_trace_cache_release>>;
using OwnedCall = std::unique_ptr<tl_trace_call, Releaser<tl_trace_call_release>>;
using Clock = std::chrono::steady_clock;

// A trace's first runs are timed. If any is this quick, later ones keep the GIL; and if any is
// under the second bound, they are left to finish after Ctrl-C, which saves three system calls.
constexpr int kTimedRuns = 8;
constexpr auto kShortRun = std::chrono::microseconds(20);
constexpr auto kBearableRun = std::chrono::milliseconds(5);

struct Cache;

// The user data of a trace.
struct GuardedTrace {
  // `plan` is a tapeline._watch.Plan.
  GuardedTrace(Cache& cache, const nb::object& plan, size_t num_arguments, size_t outputs)
      : owner(cache),
        plan(plan),
        guards(nb::cast<nb::tuple>(plan.attr("guards")), num_arguments),
        num_outputs(outputs),
        result(nb::cast<nb::tuple>(plan.attr("parts")), nb::cast<size_t>(plan.attr("result")),
               num_arguments + nb::cast<nb::tuple>(plan.attr("guards")).size() + outputs) {}

  Cache& owner;
  nb::object plan;
  Guards guards;
  size_t num_outputs;
  ResultBuilder result;
  bool has_python_rule = false;
  Clock::duration quickest_run = Clock::duration::max();
  int runs_to_time = kTimedRuns;
};

struct Cache {
  nb::object function;
  nb::object rewrite;  // of each trace, or None
  // Known here so that the garbage collector can see what they refer to. They leave the set as
  // `handle` goes, so it comes first.
  std::unordered_set<GuardedTrace*> traces;
  OwnedCache handle;
  Identities identities{handle.get()};
};

struct JitObject {
  PyObject ob_base;
  vectorcallfunc vectorcall;
  Cache* cache;  // null after the garbage collector has cleared the object
};

Cache& CacheOf(PyObject* self) {
  Cache* cache = reinterpret_cast<JitObject*>(self)->cache;
  if (!cache) Raise("FailedPreconditionError", "the jitted function has been destroyed");
  return *cache;
}

// The memory that a call works in. Calls nest, so there is a stock of them.
struct Workspace {
  OwnedCall call = Acquire<OwnedCall>(tl_trace_call_new);
  Registers registers;
  Workspace* next_spare = nullptr;
};

Workspace* spare_workspace = nullptr;

class JitCall {
 public:
  JitCall(PyObject* self, Cache& cache, PyObject* const* args, size_t count, PyObject* keywords)
      : self_(self),
        cache_(cache),
        args_(args),
        count_(count),
        keywords_(keywords),
        workspace_(spare_workspace ? std::exchange(spare_workspace, spare_workspace->next_spare)
                                   : new Workspace),
        call_(workspace_->call.get()),
        registers_(workspace_->registers) {}
  JitCall(const JitCall&) = delete;
  JitCall& operator=(const JitCall&) = delete;

  ~JitCall() {
    tl_trace_call_clear(call_);
    registers_.Truncate(0);
    workspace_->next_spare = std::exchange(spare_workspace, workspace_);
  }

  // Gives null if the function is simply to be called.
  nb::object Run() {
    KeyWriter(call_, cache_.identities, registers_).AddArguments(args_, count_, keywords_);
    num_arguments_ = registers_.size();
    Check(tl_trace_call_begin(call_, cache_.handle.get(), CurrentContext()));
    for (void* data = nullptr; tl_trace_call_next(call_, &data);) {
      registers_.Truncate(num_arguments_);
      auto& trace = *static_cast<GuardedTrace*>(data);
      const size_t failed = trace.guards.Check(registers_, call_);
      if (failed == Guards::kAllHold) {
        // A rule runs after the call, so no guard could cover what it reads.
        if (trace.has_python_rule && Scope::Current() && Scope::Current()->is_taped()) return {};
        if (RunTrace(trace)) return trace.result.Build(registers_);
      } else if (!nearest_ || failed > failed_guard_) {
        nearest_ = &trace;
        failed_guard_ = failed;
        failed_value_ = nb::borrow(registers_[registers_.size() - 1]);
      }
    }
    tl_context* recorder = nullptr;
    Check(tl_trace_call_record(call_, &recorder));
    nb::object result = recorder ? Record(recorder) : nb::object();
    Warn();
    return result;
  }

 private:
  bool RunTrace(GuardedTrace& trace) {
    Buffer<tl_tensor*, 16> outputs(trace.num_outputs);
    bool ran = false;
    const bool is_timed = trace.runs_to_time > 0;
    const Clock::time_point began = is_timed ? Clock::now() : Clock::time_point();
    const auto run = [&] { return tl_trace_call_run(call_, outputs.data(), outputs.size(), &ran); };
    if (trace.quickest_run > kBearableRun) {
      CheckInterruptibly(run);
    } else {
      CheckUnlocked(run, trace.quickest_run > kShortRun);
    }
    if (!ran) return false;
    if (is_timed) {
      trace.quickest_run = std::min(trace.quickest_run, Clock::now() - began);
      --trace.runs_to_time;
    }
    try {
      for (tl_tensor*& output : outputs) {
        registers_.Push(NewTensor(std::exchange(output, nullptr)).ptr());
      }
    } catch (...) {
      std::ranges::for_each(outputs, tl_tensor_release);
      throw;
    }
    return true;
  }

  [[gnu::cold]] nb::object Record(tl_context* recorder) {
    registers_.Truncate(num_arguments_);
    const std::string miss = nearest_ ? nb::cast<std::string>(nearest_->plan.attr("describe_miss")(
                                            failed_guard_, failed_value_))
                                      : "";
    const auto recording =
        std::make_shared<Recording>(Recording{call_, OwnedContext(tl_context_retain(recorder))});
    // A tape that was opened inside the call keeps the recording for as long as it lives.
    const std::unique_ptr<Recording, void (*)(Recording*)> end(recording.get(),
                                                               [](Recording* ended) {
                                                                 ended->call = nullptr;
                                                                 ended->captures.clear();
                                                               });

    nb::list args;
    nb::dict kwargs;
    for (size_t i = 0; i < count_; ++i) args.append(nb::handle(args_[i]));
    for (Py_ssize_t i = 0; keywords_ && i < PyTuple_GET_SIZE(keywords_); ++i) {
      kwargs[nb::handle(PyTuple_GET_ITEM(keywords_, i))] = nb::handle(args_[count_ + i]);
    }
    const nb::object outcome = [&] {
      const Entered entered(recorder, recording);
      return nb::handle(self_).attr("_record")(registers_.ToList(), args, kwargs);
    }();

    const Handles outputs{nb::object(outcome[1])};
    auto trace = std::make_unique<GuardedTrace>(cache_, outcome[2], num_arguments_, outputs.size());
    if (recording->may_run_long) trace->runs_to_time = 0;
    trace->has_python_rule = recording->has_python_rule;
    cache_.traces.insert(trace.get());
    Check(tl_trace_call_finish(call_, outputs.data(), outputs.size(), miss.c_str(), trace.release(),
                               Destroy));
    return outcome[0];
  }

  // The cache only lets go of traces in calls that are made with the GIL.
  static void Destroy(void* data) {
    const std::unique_ptr<GuardedTrace> trace(static_cast<GuardedTrace*>(data));
    trace->owner.traces.erase(trace.get());
  }

  void Warn() const {
    tl_text* text = nullptr;
    Check(tl_trace_cache_take_warning(cache_.handle.get(), &text));
    if (!text) return;
    const nb::str message = TakeText(text);
    if (PyErr_WarnEx(Imported("_errors", "TraceWarning").ptr(), message.c_str(), 1) < 0) {
      throw nb::python_error();
    }
  }

  PyObject* self_;
  Cache& cache_;
  PyObject* const* args_;
  size_t count_;
  PyObject* keywords_;
  Workspace* workspace_;
  tl_trace_call* call_;
  Registers& registers_;
  size_t num_arguments_ = 0;
  // The trace whose guards held the longest.
  const GuardedTrace* nearest_ = nullptr;
  size_t failed_guard_ = 0;
  nb::object failed_value_;
};

PyObject* CallJit(PyObject* self, PyObject* const* args, size_t flags, PyObject* keywords) {
  return Slot([&] {
    Cache& cache = CacheOf(self);
    if (!tl_trace_cache_skips_call(cache.handle.get())) {
      nb::object result = JitCall(self, cache, args, PyVectorcall_NARGS(flags), keywords).Run();
      if (result) return result;
    }
    return Steal(PyObject_Vectorcall(cache.function.ptr(), args, flags, keywords));
  });
}

PyObject* NewJit(PyTypeObject* type, PyObject* args, PyObject*) {
  tl_trace_cache_options options{};
  options.struct_size = sizeof(options);
  PyObject *function = nullptr, *names = nullptr, *rewrite = nullptr;
  int fullgraph = 0;
  if (!PyArg_ParseTuple(args, "OsO!zpO", &function, &options.name, &PyTuple_Type, &names,
                        &options.backend, &fullgraph, &rewrite)) {
    return nullptr;
  }
  return Slot([&] {
    Buffer<const char*> texts;
    for (nb::handle name : nb::borrow<nb::tuple>(names))
      texts.push_back(nb::cast<const char*>(name));
    options.parameter_names = texts.data();
    options.num_parameter_names = texts.size();
    options.fullgraph = fullgraph;
    options.rewrite = rewrite == Py_None ? nullptr : Rewrite;
    options.user_data = rewrite;
    auto handle = Acquire<OwnedCache>([&](auto out) { return tl_trace_cache_new(&options, out); });
    nb::object self = NewCallable(type);
    auto* object = reinterpret_cast<JitObject*>(self.ptr());
    object->vectorcall = CallJit;
    object->cache = new Cache{nb::borrow(function), nb::borrow(rewrite), {}, std::move(handle)};
    return self;
  });
}

int Traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  const Cache* cache = reinterpret_cast<JitObject*>(self)->cache;
  if (!cache) return 0;
  Py_VISIT(cache->function.ptr());
  Py_VISIT(cache->rewrite.ptr());
  for (const GuardedTrace* trace : cache->traces) Py_VISIT(trace->plan.ptr());
  return cache->identities.Traverse(visit, arg);
}

int Clear(PyObject* self) {
  delete std::exchange(reinterpret_cast<JitObject*>(self)->cache, nullptr);
  return 0;
}

void DeallocateJit(PyObject* self) {
  PyTypeObject* const type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  Clear(self);
  type->tp_free(self);
  Py_DECREF(type);
}

PyObject* TraceCount(PyObject* self, void*) {
  return Slot([&] {
    BreakHere("it reads a trace count.");
    return nb::int_(tl_trace_cache_trace_count(CacheOf(self).handle.get()));
  });
}

PyObject* Explain(PyObject* self, PyObject*) {
  return Slot([&] {
    BreakHere("it asks for an explanation.");
    tl_text* text = nullptr;
    Check(tl_trace_cache_explain(CacheOf(self).handle.get(), &text));
    return TakeText(text);
  });
}

}  // namespace

void BindJit(nb::module_& module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(JitObject, vectorcall), READONLY, nullptr}, {}};
  static PyGetSetDef properties[] = {
      {"trace_count", TraceCount, nullptr, "The number of traces made so far.", nullptr}, {}};
  static PyMethodDef methods[] = {
      {"explain", Explain, METH_NOARGS,
       "Says why each recent trace was needed, what broke, and what to do about it."},
      {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, nullptr},
      {}};
  PyType_Slot slots[] = {TypeSlot(Py_tp_new, NewJit),
                         TypeSlot(Py_tp_dealloc, DeallocateJit),
                         TypeSlot(Py_tp_traverse, Traverse),
                         TypeSlot(Py_tp_clear, Clear),
                         TypeSlot(Py_tp_call, PyVectorcall_Call),
                         TypeSlot(Py_tp_descr_get, BindAsMethod),
                         TypeSlot(Py_tp_members, members),
                         TypeSlot(Py_tp_getset, properties),
                         TypeSlot(Py_tp_methods, methods),
                         PyType_Slot{}};
  AddType(module, {"tapeline._native.CachedCaller", sizeof(JitObject), 0,
                   Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL, slots});
  module.def(
      "is_left_to_guards", [](nb::handle leaf) { return IsLeftToGuards(leaf.ptr()); },
      nb::arg().none());
}

}  // namespace tapeline::python
