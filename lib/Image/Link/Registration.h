#ifndef OFFLOADCC_IMAGE_LINK_REGISTRATION_H
#define OFFLOADCC_IMAGE_LINK_REGISTRATION_H

#include "Image.h"
#include "Unit/InitialValues.h"
#include "offloadcc/Image/Images.h"

namespace offloadcc::image {

/// Makes Images::Object. Referring to \p Imports has the host's linker report
/// the missing ones, and keep the libraries that define the others. \p
/// Preemptible names the images' definitions that the loader may override.
llvm::Expected<std::string>
makeRegistration(llvm::ArrayRef<Image> Built, llvm::ArrayRef<Import> Imports,
                 llvm::ArrayRef<InitialValue> Values,
                 llvm::ArrayRef<std::string> Preemptible);

} // namespace offloadcc::image

#endif
