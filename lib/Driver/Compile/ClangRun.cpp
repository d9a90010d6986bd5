#include "ClangRun.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Timer.h"

using namespace clang;

namespace offloadcc::driver {

std::unique_ptr<CompilerInstance>
createClangRun(const CompilerInvocation &Invocation, raw_ostream &Messages) {
  auto Run = std::make_unique<CompilerInstance>(
      std::make_shared<CompilerInvocation>(Invocation));
  Run->createVirtualFileSystem();
  Run->createDiagnostics(
      new TextDiagnosticPrinter(Messages, Run->getDiagnosticOpts()));
  Run->setVerboseOutputStream(Messages);
  if (Invocation.getCodeGenOpts().TimePasses) {
    Run->createFrontendTimer();
    Run->getFrontendTimer().startTimer();
  }
  return Run;
}

void replaceInput(CompilerInvocation &Invocation, llvm::MemoryBuffer &Text) {
  StringRef Name = Invocation.getFrontendOpts().Inputs.front().getFile();
  PreprocessorOptions &Opts = Invocation.getPreprocessorOpts();
  llvm::erase_if(Opts.RemappedFileBuffers,
                 [&](const auto &Remapped) { return Remapped.first == Name; });
  Opts.addRemappedFile(Name, &Text);
  Opts.RetainRemappedFileBuffers = true;
}

std::unique_ptr<llvm::MemoryBuffer>
foldForcedIncludes(CompilerInvocation &Invocation, StringRef Source) {
  std::string Lines;
  for (StringRef Name :
       std::exchange(Invocation.getPreprocessorOpts().Includes, {})) {
    // -include looks in the working folder first, not beside the source.
    SmallString<128> Path(Name);
    if (llvm::sys::fs::exists(Path))
      std::ignore = llvm::sys::fs::make_absolute(Path);
    Lines += ("#include \"" + Path + "\"\n").str();
  }
  if (Lines.empty())
    return nullptr;
  Source.consume_front("\xEF\xBB\xBF");
  auto Text =
      llvm::MemoryBuffer::getMemBufferCopy(Lines + "#line 1\n" + Source.str());
  replaceInput(Invocation, *Text);
  return Text;
}

void silenceWarnings(CompilerInvocation &Invocation) {
  DiagnosticOptions &Opts = Invocation.getDiagnosticOpts();
  // -w alone would leave the warnings that are errors by default.
  Opts.Warnings = {"no-everything"};
  Opts.IgnoreWarnings = true;
  Opts.Pedantic = Opts.PedanticErrors = Opts.VerifyDiagnostics = false;
  Invocation.getHeaderSearchOpts().Verbose = false;
}

void onPreprocessor(CompilerInstance &Run,
                    std::function<void(Preprocessor &)> Attach) {
  // A collector is the one thing that Clang shows a new preprocessor to,
  // whatever the action.
  struct Hook : DependencyCollector {
    std::function<void(Preprocessor &)> Attach;
    void attachToPreprocessor(Preprocessor &PP) override { Attach(PP); }
    void attachToASTReader(ASTReader &) override {}
  };
  auto Collector = std::make_shared<Hook>();
  Collector->Attach = std::move(Attach);
  Run.addDependencyCollector(std::move(Collector));
}

} // namespace offloadcc::driver
