// One listing for every size, from those that the trial sizes gave.
#pragma once

#include <optional>
#include <vector>

#include "backends/graphdef/export/listing.h"

namespace tapeline::graphdef::exporter {

// A dimension that differs between the trials becomes unknown, and a number a formula. Gives none
// if a trial is missing, or if anything else differs.
std::optional<Listing> Merge(const tl_backend_host& host, const std::vector<const char*>& keep,
                             const Trials<std::optional<Listing>>& trials, size_t unknowns);

}  // namespace tapeline::graphdef::exporter
