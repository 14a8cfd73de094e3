// Convolution and pooling, and their gradients. `step` supplies the attributes.
#pragma once

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {

// The gradients of Conv2D. `filter_dims` are known, and `images_shape` is an int64 vector.
Term ConvolutionImagesGradient(const Step& step, const Term& dy, const Term& filter,
                               const Dims& filter_dims, const Term& images_shape);
Term ConvolutionFilterGradient(const Step& step, const Term& images, const Term& dy,
                               const Dims& filter_dims);

// The gradients of the pools. Of `dims`, those of the images, the height and width must be known.
Term MaxPoolGradient(const Step& step, const Term& images, const Dims& dims, const Term& dy);
Term AvgPoolGradient(const Step& step, const Dims& dims, const Term& dy);

// Refuses a filter whose shape is not known.
Dims FilterDims(const Tensor& filter);

}  // namespace tapeline::graphdef::exporter
