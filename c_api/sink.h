// A backend's table of callbacks, as something that a function can be sent to.
#pragma once

#include "c_api/op_handle.h"
#include "tapeline/backend.h"

namespace tapeline {

// `Base` is TraceSink or a class derived from it.
template <typename Base>
class SinkAdapter : public Base {
 public:
  SinkAdapter(const tl_trace_sink& sink, void* trace) : sink_(sink), trace_(trace) {}

  absl::Status AddInput(const std::string& name, Tensor& symbol) override {
    return Import(sink_.add_input(trace_, name.c_str(), Wrap(&symbol)));
  }

  absl::Status AddOp(const Op& op, TensorSpan outputs) override {
    const tl_op lent{op};
    return Import(sink_.add_op(trace_, &lent, Wrap(outputs), outputs.size()));
  }

  absl::Status Finish(TensorSpan outputs) override {
    return Import(sink_.finish(trace_, Wrap(outputs), outputs.size()));
  }

 protected:
  void* trace() const { return trace_; }

 private:
  const tl_trace_sink& sink_;
  void* trace_;
};

inline absl::Status CheckSink(const tl_trace_sink* sink) {
  TL_REQUIRE(sink);
  if (sink->struct_size < sizeof(tl_trace_sink))
    return InvalidArgument("the sink's struct_size is too small");
  TL_REQUIRE(sink->add_input);
  TL_REQUIRE(sink->add_op);
  TL_REQUIRE(sink->finish);
  return absl::OkStatus();
}

}  // namespace tapeline
