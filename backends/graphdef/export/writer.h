// Writing a function with TensorFlow's ops, as a GraphDef that TensorFlow imports as it is.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "backends/graphdef/export/listing.h"
#include "backends/graphdef/export/messages.h"

namespace tapeline::graphdef::exporter {

class Writer {
 public:
  explicit Writer(const tl_backend_host& host) : host_(host) {}

  // `captures` are the values of the inputs that follow the function's parameters.
  std::string Save(const tl_function* function, std::span<tl_tensor* const> captures, bool as_text);

  // Adds the ops of a step's function to a graph. A variable among the inputs is given by its
  // value.
  Terms Inline(const Step& step, const char* attr, const Terms& inputs, Graph& graph);
  // Adds the ops that define a step whose shapes are not all known.
  Terms WriteForAnySize(const Step& step, const Terms& inputs, Graph& graph);
  Listing List(const tl_function* function) const { return {host_, function}; }
  File& file() { return file_; }

 private:
  // A tensor, or what a variable holds now.
  struct Slot {
    Term term;
    bool is_local = false;  // a variable that the function makes, and so may write
  };
  using Slots = std::vector<std::shared_ptr<Slot>>;

  static Slots SlotsFor(const Terms& terms);
  static Terms TermsIn(const Slots& slots);
  Slots Run(const Listing& listing, const Slots& inputs, Graph& graph);
  Slots RunBody(const Step& step, const char* attr, const Slots& inputs, Graph& graph);
  Slots Write(const Step& step, const Slots& inputs, Graph& graph,
              std::map<std::string, Term> varying = {});
  void Update(const Step& step, const char* formula, const Slots& inputs, Graph& graph);

  const tl_backend_host& host_;
  File file_;
};

}  // namespace tapeline::graphdef::exporter
