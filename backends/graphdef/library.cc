#include "backends/graphdef/library.h"

#include <utility>

#include "backends/graphdef/recorder.h"

namespace tapeline::graphdef {

tl_status* Library::AddFunction(tl_function* function, std::string& name) {
  if (const auto found = name_of_.find(function); found != name_of_.end()) {
    name = found->second;
    return nullptr;
  }
  FunctionDef definition;
  FunctionRecorder recorder(definition, *this);
  TL_TRY(host_.send_function(function, &Recorder::kSink, static_cast<Recorder*>(&recorder)));
  name = names_.Take(tl_function_name(function));
  definition.mutable_signature()->set_name(name);
  graph_.mutable_library()->add_function()->Swap(&definition);
  functions_.emplace(name, Owned<tl_function>(tl_function_retain(function)));
  name_of_.emplace(function, name);
  return nullptr;
}

tl_status* Library::AddOpaque(const tl_attr* attr, uint32_t& number) {
  tl_attr* copy = nullptr;
  TL_TRY(tl_attr_copy(attr, &copy));
  Owned<tl_attr> owned(copy);
  number = opaques_.size();
  opaques_.push_back(std::move(owned));
  return nullptr;
}

tl_function* Library::FindFunction(const std::string& name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second.get();
}

const tl_attr* Library::FindOpaque(uint32_t number) const {
  return number < opaques_.size() ? opaques_[number].get() : nullptr;
}

}  // namespace tapeline::graphdef
