// Expanding an op whose definition needs shapes that are not known. It is expanded with trial sizes
// in their place. If that gives the same ops each time, and numbers that follow from the sizes, the
// graph can work those numbers out as it runs.
#pragma once

#include <optional>
#include <vector>

#include "backends/graphdef/export/listing.h"

namespace tapeline::graphdef::exporter {

// An unknown dimension that the op needs to be of one size.
struct Pinned {
  InputAxis place;
  int64_t size;
};

struct AnySizeExpansion {
  Listing listing;
  // For each unknown, the dimensions that the listing takes to be equal to it.
  std::vector<std::vector<InputAxis>> equal;
  std::vector<Pinned> pinned;
};

// As Expand. Gives none if the ops depend on the sizes in any other way.
std::optional<AnySizeExpansion> ExpandForAnySize(const tl_backend_host& host, const Step& step,
                                                 const std::vector<const char*>& keep);

}  // namespace tapeline::graphdef::exporter
