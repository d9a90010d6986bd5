#ifndef OFFLOADCC_IMAGE_CPU_DEVICECALLS_H
#define OFFLOADCC_IMAGE_CPU_DEVICECALLS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Defines offloadcc_image_device, and the library calls that image.h says a
/// CPU image answers itself. Adds the calls that it says an image makes.
void defineDeviceCalls(llvm::Module &M);

} // namespace offloadcc::image

#endif
