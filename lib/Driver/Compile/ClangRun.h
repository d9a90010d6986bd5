// One run of Clang over a source file. A file may take several, and only the
// one that counts shows its diagnostics.
#ifndef OFFLOADCC_DRIVER_COMPILE_CLANGRUN_H
#define OFFLOADCC_DRIVER_COMPILE_CLANGRUN_H

#include "clang/Frontend/CompilerInstance.h"

namespace offloadcc::driver {

/// Collects what would go to stderr, colours included.
class BufferedOutput {
public:
  explicit BufferedOutput(const clang::DiagnosticOptions &Opts) {
    Stream.enable_colors(Opts.ShowColors);
  }

  llvm::raw_ostream &stream() { return Stream; }
  llvm::StringRef text() const { return Text; }
  void show() { llvm::errs() << std::exchange(Text, {}); }

private:
  std::string Text;
  llvm::raw_string_ostream Stream{Text};
};

/// Works on a copy of \p Invocation, and prints to \p Messages.
std::unique_ptr<clang::CompilerInstance>
createClangRun(const clang::CompilerInvocation &Invocation,
               llvm::raw_ostream &Messages);

/// Has \p Invocation read \p Text, which must outlive it, as its input.
void replaceInput(clang::CompilerInvocation &Invocation,
                  llvm::MemoryBuffer &Text);

/// Turns each -include of \p Invocation into a line before \p Source, where the
/// file can be rewritten like any header. The result must outlive it.
std::unique_ptr<llvm::MemoryBuffer>
foldForcedIncludes(clang::CompilerInvocation &Invocation,
                   llvm::StringRef Source);

/// For a run over code whose warnings another run gives.
void silenceWarnings(clang::CompilerInvocation &Invocation);

/// Runs \p Attach on the preprocessor of \p Run before any of the input is
/// read.
void onPreprocessor(clang::CompilerInstance &Run,
                    std::function<void(clang::Preprocessor &)> Attach);

} // namespace offloadcc::driver

#endif
