#ifndef OFFLOADCC_IMAGE_REGISTRATION_H
#define OFFLOADCC_IMAGE_REGISTRATION_H

#include "Image.h"
#include "InitialValues.h"
#include "offloadcc/Image/Images.h"

namespace offloadcc::image {

/// Makes Images::Object. Referring to \p Imports has the host's linker report
/// the missing ones, and keep the libraries that define the others.
llvm::Expected<std::string>
makeRegistration(llvm::ArrayRef<Image> Built, llvm::ArrayRef<Import> Imports,
                 llvm::ArrayRef<InitialValue> Values);

} // namespace offloadcc::image

#endif
