// Writes the ops that the library sends as nodes, of a graph or of a function in its library.
#pragma once

#include <cstdint>
#include <string>

#include "backends/graphdef/attributes.h"
#include "backends/graphdef/graph.pb.h"
#include "backends/graphdef/names.h"
#include "backends/table.h"
#include "tapeline/backend.h"

namespace tapeline::graphdef {

// Graphs and functions differ in how they declare inputs and outputs, and refer to a node's output.
class Recorder {
 public:
  // Its `trace` argument is a Recorder.
  static const tl_trace_sink kSink;

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

 protected:
  explicit Recorder(Referents& referents) : referents_(referents) {}

 private:
  virtual google::protobuf::RepeatedPtrField<NodeDef>& nodes() = 0;
  // Gives the reference to the input.
  virtual std::string DeclareInput(const std::string& name, tl_tensor* symbol) = 0;
  virtual void DeclareOutput(const std::string& name, const std::string& reference,
                             tl_tensor* symbol) = 0;
  virtual std::string ReferTo(const std::string& node, size_t output) const = 0;

  std::string Note(const std::string& name);
  tl_status* AddInput(const char* name, tl_tensor* symbol);
  tl_status* AddOp(const tl_op* op, tl_tensor* const* outputs, size_t num_outputs);
  tl_status* Finish(tl_tensor* const* outputs, size_t num_outputs);
  tl_status* Find(const tl_tensor* symbol, std::string& reference) const;

  Referents& referents_;
  UniqueNames names_;                        // those that an output might be given
  Table<uint64_t, std::string> references_;  // by tensor id
};

class GraphRecorder : public Recorder {
 public:
  GraphRecorder(GraphDef& graph, Referents& referents) : Recorder(referents), graph_(graph) {}

 private:
  google::protobuf::RepeatedPtrField<NodeDef>& nodes() override { return *graph_.mutable_node(); }
  std::string DeclareInput(const std::string& name, tl_tensor* symbol) override;
  void DeclareOutput(const std::string& name, const std::string& reference,
                     tl_tensor* symbol) override;
  std::string ReferTo(const std::string& node, size_t output) const override;

  GraphDef& graph_;
};

class FunctionRecorder : public Recorder {
 public:
  FunctionRecorder(FunctionDef& function, Referents& referents)
      : Recorder(referents), function_(function) {}

 private:
  google::protobuf::RepeatedPtrField<NodeDef>& nodes() override {
    return *function_.mutable_node_def();
  }
  std::string DeclareInput(const std::string& name, tl_tensor* symbol) override;
  void DeclareOutput(const std::string& name, const std::string& reference,
                     tl_tensor* symbol) override;
  std::string ReferTo(const std::string& node, size_t output) const override;

  FunctionDef& function_;
};

}  // namespace tapeline::graphdef
