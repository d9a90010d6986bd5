// What the compiler, the library inside a CUDA image and the runtime agree on.
// It changes only with OFFLOADCC_IMAGE_VERSION.
#ifndef OFFLOADCC_RUNTIME_CUDA_IMAGEFORMAT_H
#define OFFLOADCC_RUNTIME_CUDA_IMAGEFORMAT_H

#include <string>
#include <string_view>

namespace offloadcc::cuda {

// Every name below is in the PTX as ptxName() gives it.
//
// A kernel has two parameters: the address of its stream's workspace, and as
// much of the argument block as it reads. The gang is the block, the worker is
// threadIdx.y and the lane is threadIdx.x.

/// The workspace starts zeroed, and each kernel leaves it fit for the next.
constexpr unsigned WorkspaceSize = 256;
/// Parameters may take 4096 bytes.
constexpr unsigned MaxArguments = 500;
/// The block size of a kernel that needs an OpenMP team.
constexpr unsigned TeamBlockSize = 256;

/// The PTX opens with a line `// offloadcc: NAME NOTE` or `... NOTE=NUMBER` for
/// each that applies.
namespace note {
/// The kernel calls malloc. A number is the most bytes that a launch can hold.
constexpr std::string_view Heap = "heap";
/// The kernel's calls may recurse.
constexpr std::string_view Stack = "stack";
constexpr std::string_view Printf = "printf";
/// Block 0 runs the kernel on one thread, and the other blocks are its OpenMP
/// team. All must be resident at once.
constexpr std::string_view Team = "team";
/// The kernel is one OpenMP loop, which all its threads share. A block has
/// TeamBlockSize of them.
constexpr std::string_view OneLoop = "one-loop";
/// The kernel needs blocks of this many lanes, and one worker.
constexpr std::string_view Lanes = "lanes";
/// The global is read-only.
constexpr std::string_view Constant = "constant";
} // namespace note

constexpr std::string_view NotePrefix = "// offloadcc: ";

/// A kernel that constructs the image's globals, if any need it.
constexpr std::string_view ConstructorName = "offloadcc_construct";
/// An int that takes the device's number, if the image asks for that.
constexpr std::string_view DeviceNumberName = "offloadcc_image_device";
/// After a kernel's name, that of its build for a launch that fits, if it has
/// one. See offloadcc_is_fitted().
constexpr std::string_view FittedSuffix = ".fitted";
/// After a marked function's name, that of a global which holds its address.
constexpr std::string_view AddressSuffix = ".address";

/// The prefix keeps clear of PTX's own names, and `$XX` stands for each byte
/// that PTX does not allow.
inline std::string ptxName(std::string_view Symbol) {
  std::string Name = "d_";
  for (unsigned char C : Symbol) {
    if (((C | 32) >= 'a' && (C | 32) <= 'z') || (C >= '0' && C <= '9') ||
        C == '_')
      Name += C;
    else
      Name += {'$', "0123456789abcdef"[C / 16], "0123456789abcdef"[C % 16]};
  }
  return Name;
}

} // namespace offloadcc::cuda

#endif
