#include "offloadcc/Fortran/Compiler.h"
#include "Stages.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offloadcc::fortran {

bool compile(ArrayRef<const char *> Args) {
  Options Opts;
  std::vector<const char *> ForFlang;
  for (const char *Word : Args) {
    const auto *Own = find_if(OptionFlags, [&](const OptionFlag &Row) {
      return Row.Spelling == Word;
    });
    if (Own != std::end(OptionFlags))
      Opts.*Own->Field = true;
    else if (StringRef Folder = Word; Folder.consume_front(DirectoryFlag))
      std::ignore = sys::fs::set_current_path(Folder);
    else if (!readWarningSwitch(Word, Opts.Warnings))
      ForFlang.push_back(Word);
    Opts.WarningsAreErrors |= StringRef(Word) == "-Werror";
    Opts.NoWarnings |= StringRef(Word) == "-w";
  }
  return runFlang(ForFlang, Opts);
}

} // namespace offloadcc::fortran
