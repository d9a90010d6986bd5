#include "Invocations.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "offloadcc/Icc/Prelude.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {

bool wantsPortableBranches(const CompilerInvocation &Invocation) {
  return llvm::is_contained(Invocation.getPreprocessorOpts().Macros,
                            std::pair<std::string, bool>("__MIC__", true));
}

void acceptVendorCode(CompilerInvocation &Invocation, const Options &Opts) {
  PreprocessorOptions &Macros = Invocation.getPreprocessorOpts();
  Macros.Includes.insert(Macros.Includes.begin(), "offloadcc/icc.h");
  // nvc does not have the keyword, and a build may define it away.
  if (!Invocation.getLangOpts().DeclSpecKeyword && !Opts.Nvc &&
      llvm::none_of(Macros.Macros, [](const auto &Given) {
        return StringRef(Given.first).starts_with("__declspec");
      }))
    Macros.addMacroDef(DeclspecMacro);
  std::vector<std::string> &Warnings = Invocation.getDiagnosticOpts().Warnings;
  if (!llvm::is_contained(Warnings, "error"))
    for (const char *Name : LenientWarnings)
      Warnings.insert(Warnings.begin(), fmt::format("no-error={}", Name));
}

std::vector<std::string> predefinedMacros(const Options &Opts) {
  std::vector<std::string> Macros;
  if (Opts.OpenACC)
    Macros.emplace_back("_OPENACC=202211");
  if (Opts.Offload != OffloadMode::None)
    Macros.emplace_back("__INTEL_OFFLOAD=1");
  else
    // With one memory, shared data and offloaded calls are plain ones.
    llvm::append_values(
        Macros, "_Cilk_shared=", "_Cilk_offload=", "_Cilk_offload_to(card)=");
  return Macros;
}

void addDeviceOptions(CompilerInvocation &Invocation, const Options &Opts) {
  PreprocessorOptions &Macros = Invocation.getPreprocessorOpts();
  if (!wantsPortableBranches(Invocation)) {
    for (StringRef Name : DeviceMacros)
      Macros.addMacroDef(Name);
    Macros.addMacroDef("OFFLOADCC_DEVICE_PASS");
  }
  for (StringRef Word : Opts.DeviceArguments)
    if (Word.consume_front("-D"))
      Macros.addMacroDef(Word);
    else if (Word.consume_front("-U"))
      Macros.addMacroUndef(Word);
    else if (Word.consume_front("-I"))
      Invocation.getHeaderSearchOpts().AddPath(Word, frontend::Angled,
                                               /*IsFramework=*/false,
                                               /*IgnoreSysRoot=*/true);
}

} // namespace offloadcc
