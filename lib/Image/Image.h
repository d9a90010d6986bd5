#ifndef OFFLOADCC_IMAGE_IMAGE_H
#define OFFLOADCC_IMAGE_IMAGE_H

#include "offloadcc/Image/Images.h"
#include "offloadcc/image.h"
#include <string>

namespace offloadcc::image {

/// One device's build of the pruned module; see offloadcc_image.
struct Image {
  offloadcc_image_kind Kind;
  unsigned Level;
  std::string Bytes;
  /// The code as text. May be empty without ImageOptions::KeepsListings.
  std::string Listing;
  std::vector<LoopRemark> Remarks = {};
};

} // namespace offloadcc::image

#endif
