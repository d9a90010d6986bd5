#ifndef OFFLOADCC_IMAGE_CPU_SERIALTEAMS_H
#define OFFLOADCC_IMAGE_CPU_SERIALTEAMS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offloadcc::image {

/// Lets an `omp parallel for` that the runtime wants on one thread start no
/// team, and take all of its iterations unasked. Asking libomp costs more than
/// a short loop does.
void bypassSerialTeams(llvm::Module &M);

} // namespace offloadcc::image

#endif
