#include "offloadcc/Driver/Driver.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/TargetSelect.h"
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

/// Page faults are a good part of a short run, and huge pages have fewer.
static void useHugePagesForHeap() {
  constexpr int Reserve = 64 << 20, LargestBlock = 32 << 20, PageSize = 4096;
  mallopt(M_TOP_PAD, Reserve);
  mallopt(M_MMAP_THRESHOLD, LargestBlock);
  auto *Start = static_cast<char *>(sbrk(0));
  void *volatile Grower = std::malloc(1 << 20);
  std::free(Grower);
  Start -= reinterpret_cast<std::uintptr_t>(Start) % PageSize;
  madvise(Start, static_cast<char *>(sbrk(0)) - Start, MADV_HUGEPAGE);
}

int main(int Argc, const char **Argv) {
  useHugePagesForHeap();
  llvm::InitLLVM Llvm(Argc, Argv);
  llvm::setBugReportMsg("offloadcc crashed. Please report this, with the "
                        "command line and the source file.\n");
  clang::noteBottomOfStack();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  return offloadcc::runDriver({Argv, Argv + Argc});
}
