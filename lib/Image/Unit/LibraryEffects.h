// What it would mean to use a library's function or variable a second time.
#ifndef OFFLOADCC_IMAGE_UNIT_LIBRARYEFFECTS_H
#define OFFLOADCC_IMAGE_UNIT_LIBRARYEFFECTS_H

namespace llvm {
class Function;
class GlobalValue;
} // namespace llvm

namespace offloadcc::image {

/// From the least to the most harmful.
enum class Effect {
  /// It touches only its arguments and fresh memory, or ends the program.
  None,
  /// A device answers it in its own way: `getenv`, or a directive, which there
  /// moves no data.
  Answered,
  /// Its answer may differ between calls, as a clock's does.
  Query,
  /// It writes to standard output or standard error.
  Console,
  Unknown
};

/// Whether \p F is a function of the C library that returns a real number.
bool isMathematical(const llvm::Function &F);

/// \p Symbol is a declaration.
Effect effectOf(const llvm::GlobalValue &Symbol);

} // namespace offloadcc::image

#endif
