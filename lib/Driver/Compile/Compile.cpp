// Most files have no directive, and must cost and yield what they do with
// Clang. So a file is compiled as it is, and translated only if that compile
// meets a directive or fails. Diagnostics are buffered until it is known which
// run of Clang counts.
#include "Compile.h"
#include "CheckOptions.h"
#include "ClangRun.h"
#include "DirectiveDetector.h"
#include "Generate.h"
#include "PrecompiledHeader.h"
#include "Preprocess.h"
#include "offloadcc/Icc/Inlines.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "offloadcc/Translate/Migrate.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/VerifyDiagnosticConsumer.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace offloadcc::driver {
namespace {

bool parseArguments(CompilerInvocation &Invocation,
                    ArrayRef<const char *> Args) {
  DiagnosticOptions Opts;
  TextDiagnosticPrinter Printer(llvm::errs(), Opts);
  Printer.setPrefix(ProductName.str());
  DiagnosticsEngine Diags(DiagnosticIDs::create(), Opts, &Printer,
                          /*ShouldOwnClient=*/false);
  return CompilerInvocation::CreateFromArgs(Invocation, Args, Diags,
                                            clangPath());
}

/// With no -std, icc reads C++14 at most, in which `size` and `byte` are free
/// names, and gives an `inline` C function an external definition.
bool useIccStandard(CompilerInvocation &Invocation,
                    ArrayRef<const char *> Args) {
  if (llvm::none_of(Args,
                    [](StringRef Word) { return Word.starts_with("-std="); })) {
    SmallVector<const char *> Words(Args);
    Words.push_back(Invocation.getLangOpts().CPlusPlus ? "-std=gnu++14"
                                                       : "-fgnu89-inline");
    Invocation = CompilerInvocation();
    if (!parseArguments(Invocation, Words))
      return false;
  }
  if (!Invocation.getLangOpts().CPlusPlus)
    Invocation.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [IsGnu89 = bool(Invocation.getLangOpts().GNUInline)](
            llvm::PassBuilder &Builder) {
          registerInlineAdapter(Builder, IsGnu89);
        });
  return true;
}

/// Whether the input is one C or C++ source file.
bool isSource(const CompilerInvocation &Invocation) {
  const auto &Inputs = Invocation.getFrontendOpts().Inputs;
  return Inputs.size() == 1 &&
         Inputs[0].getKind().getFormat() == InputKind::Source &&
         llvm::is_contained({Language::C, Language::CXX},
                            Inputs[0].getKind().getLanguage());
}

/// The macros come before the user's -D and -U, and the headers after the
/// user's folders and before the system's.
void addDialectMacrosAndHeaders(CompilerInvocation &Invocation,
                                const Options &Opts) {
  auto &Macros = Invocation.getPreprocessorOpts().Macros;
  for (const std::string &Definition : predefinedMacros(Opts))
    if (llvm::none_of(Macros, [&](const auto &Given) {
          return StringRef(Given.first).split('=').first ==
                 StringRef(Definition).split('=').first;
        }))
      Macros.emplace_back(Definition, /*IsUndef=*/false);

  auto &Folders = Invocation.getHeaderSearchOpts().UserEntries;
  auto Builtin = llvm::find_if(Folders, [&](const auto &Folder) {
    return StringRef(Folder.Path)
        .starts_with(Invocation.getHeaderSearchOpts().ResourceDir);
  });
  Folders.emplace(Builtin, privateFile("include"), frontend::System,
                  /*isFramework=*/false, /*ignoreSysRoot=*/true);
}

/// Runs \p Invocation as Clang would. \p Watch is shown the preprocessor.
bool compileAsWritten(CompilerInvocation Invocation, const CommandLine &Line,
                      raw_ostream &Messages,
                      std::function<void(Preprocessor &)> Watch = nullptr) {
  if (Line.Checks && isSource(Invocation))
    requestChecks(Invocation.getCodeGenOpts());
  std::unique_ptr<CompilerInstance> Run = createClangRun(Invocation, Messages);
  if (Watch)
    onPreprocessor(*Run, std::move(Watch));
  bool Compiled = ExecuteCompilerInvocation(Run.get());
  if (Invocation.getFrontendOpts().DisableFree)
    llvm::BuryPointer(std::move(Run));
  return Compiled;
}

/// Under `-Xclang -verify`, \p Passed says whether the diagnostics were the
/// expected ones, and otherwise whether there is a result.
std::optional<Translation> runTranslation(CompilerInvocation Parse,
                                          const Options &Opts,
                                          raw_ostream &Messages, bool &Passed) {
  Parse.getDependencyOutputOpts() = {};
  DiagnosticOptions Style = Parse.getDiagnosticOpts();
  Parse.getDiagnosticOpts().VerifyDiagnostics = false;
  TextDiagnosticPrinter Printer(Messages, Style);
  if (!Style.VerifyDiagnostics) {
    std::optional<Translation> Result = translate(Parse, Opts, Printer);
    Passed = Result.has_value();
    return Result;
  }
  DiagnosticsEngine Diags(DiagnosticIDs::create(), Style, &Printer,
                          /*ShouldOwnClient=*/false);
  VerifyDiagnosticConsumer Verifier(Diags);
  std::optional<Translation> Result = translate(Parse, Opts, Verifier);
  Passed = Verifier.getNumErrors() == 0;
  return Result;
}

/// The rewritten source has swallowed some headers and added others, so the
/// dependencies come from a run over the user's own.
bool writeDependencies(CompilerInvocation Invocation, const Options &Opts) {
  const DependencyOutputOptions &Wanted = Invocation.getDependencyOutputOpts();
  if (Wanted.OutputFile.empty() && !Wanted.ShowHeaderIncludes)
    return true;
  silenceWarnings(Invocation);
  Invocation.getFrontendOpts().ProgramAction = frontend::RunPreprocessorOnly;
  return preprocess(Invocation, Opts);
}

bool emitSource(StringRef Text, const CompilerInvocation &Invocation,
                const std::string &Path) {
  if (llvm::sys::fs::equivalent(
          Path, Invocation.getFrontendOpts().Inputs.front().getFile())) {
    printError("'" + Path + "' is the input; name another file with -o");
    return false;
  }
  return succeeded(writeFile(Path, Text));
}

bool finishTranslated(CompilerInvocation Invocation, const Translation &Result,
                      const CommandLine &Line) {
  Invocation.getDependencyOutputOpts() = {};
  switch (Invocation.getFrontendOpts().ProgramAction) {
  case frontend::ParseSyntaxOnly:
    return true;
  case frontend::GeneratePCH:
    return succeeded(writeHeaderStub(Invocation));
  case frontend::GenerateModuleInterface:
  case frontend::GenerateReducedModuleInterface:
  case frontend::GenerateHeaderUnit:
    printError("directives cannot be precompiled into a C++ module; move them "
               "to a module implementation unit or an ordinary source file");
    return false;
  default:
    return generate(std::move(Invocation), Result, Line);
  }
}

/// Compiles a file that needs no translating, and otherwise fails.
bool compileIfPlain(CompilerInvocation Invocation, const CommandLine &Line,
                    raw_ostream &Messages, bool &NeedsTranslating) {
  // Translating gives an undeclared library function its real type, as icc did.
  bool IsIcc =
      Line.StandsFor == Vendor::Intel && !Invocation.getLangOpts().CPlusPlus;
  if (IsIcc)
    Invocation.getDiagnosticOpts().Warnings.emplace_back(
        "error=implicit-function-declaration");
  bool Compiled =
      compileAsWritten(Invocation, Line, Messages, [&](Preprocessor &PP) {
        addDirectiveDetector(PP, Line.Translation.Icc, NeedsTranslating);
      });
  NeedsTranslating |= IsIcc && !Compiled;
  return Compiled && !NeedsTranslating;
}

bool compileSource(const CompilerInvocation &Invocation, StringRef Source,
                   const CommandLine &Line) {
  BufferedOutput AsWritten(Invocation.getDiagnosticOpts());
  bool NeedsTranslating = Line.Goal != Task::Build ||
                          Line.Translation.MarkEverything ||
                          showsDirective(Source) || usesHeaderStub(Invocation);
  if (!NeedsTranslating &&
      compileIfPlain(Invocation, Line, AsWritten.stream(), NeedsTranslating)) {
    AsWritten.show();
    return true;
  }

  CompilerInvocation Textual = Invocation;
  includeHeaderAsText(Textual);
  // No run follows a lint, so it need not free its memory.
  Textual.getFrontendOpts().DisableFree &= Line.Goal == Task::Lint;
  CompilerInvocation Folded = Textual;
  // A lint's fixes are placed by offsets into the file as it is.
  std::unique_ptr<llvm::MemoryBuffer> FoldedSource =
      Line.Goal == Task::Lint ? nullptr : foldForcedIncludes(Folded, Source);
  BufferedOutput Translated(Invocation.getDiagnosticOpts());
  bool Passed = false;
  std::optional<Translation> Result =
      runTranslation(Folded, Line.Translation, Translated.stream(), Passed);
  bool IsPlain = Result && Result->HostSource.empty() &&
                 !Result->HasDeviceCode &&
                 !(Result->HostLevel && Line.StandsFor == Vendor::Intel);
  if (IsPlain && Line.Goal == Task::Build) {
    if (NeedsTranslating)
      return compileAsWritten(usesHeaderStub(Invocation) ? Textual : Invocation,
                              Line, llvm::errs());
    AsWritten.show();
    return false;
  }

  // Where both runs say the same, the first adds the count of errors.
  bool Agree = !NeedsTranslating && !Passed &&
               AsWritten.text().starts_with(Translated.text());
  (Agree ? AsWritten : Translated).show();
  if (!Passed || !Result || Line.Goal == Task::Lint)
    return Passed;
  if (!writeDependencies(Textual, Line.Translation))
    return false;
  if (Line.Goal == Task::EmitSource)
    return emitSource(Result->HostSource.empty() ? Source : Result->HostSource,
                      Invocation, Line.SourceOutput);
  return finishTranslated(std::move(Folded), *Result, Line);
}

bool run(CompilerInvocation &Invocation, const CommandLine &Line) {
  FrontendOptions &Frontend = Invocation.getFrontendOpts();
  if (!isSource(Invocation))
    return compileAsWritten(
        Invocation, Line, llvm::errs(), [&](Preprocessor &PP) {
          if (Frontend.ProgramAction != frontend::PrintPreprocessedInput &&
              Frontend.ProgramAction != frontend::RunPreprocessorOnly)
            refuseDirectives(PP, Line.Translation);
        });
  addDialectMacrosAndHeaders(Invocation, Line.Translation);

  FrontendInputFile &Input = Frontend.Inputs.front();
  auto Source = llvm::MemoryBuffer::getFileOrSTDIN(Input.getFile());
  if (!Source)
    return succeeded(llvm::createFileError(Input.getFile(), Source.getError()));
  // A pipe cannot be read again by the next run.
  if (Input.getFile() == "-")
    Input = FrontendInputFile("<stdin>", Input.getKind());
  if (!llvm::sys::fs::is_regular_file(Input.getFile()))
    replaceInput(Invocation, **Source);

  if (Frontend.ProgramAction == frontend::PrintPreprocessedInput ||
      Frontend.ProgramAction == frontend::RunPreprocessorOnly) {
    includeHeaderAsText(Invocation);
    return preprocess(Invocation, Line.Translation);
  }
  if (hasLostDeviceBranches((*Source)->getBuffer())) {
    printError("'" + Input.getFile() +
               "' was preprocessed, and has lost the code under __MIC__; "
               "compile the source itself, without -E");
    return false;
  }
  return compileSource(Invocation, (*Source)->getBuffer(), Line);
}

/// For one of many files that are only parsed, perhaps on several threads.
bool prepareBatchParse(CompilerInvocation &Invocation,
                       ArrayRef<const char *> Args, const Options &Opts) {
  if (!parseArguments(Invocation, Args) ||
      (Opts.Icc && !useIccStandard(Invocation, Args)))
    return false;
  addDialectMacrosAndHeaders(Invocation, Opts);
  includeHeaderAsText(Invocation);
  Invocation.getFrontendOpts().DisableFree = false;
  Invocation.getDependencyOutputOpts() = {};
  return true;
}

} // namespace

std::optional<Migration> migrate(ArrayRef<const char *> Args,
                                 const Options &Opts,
                                 const MigrationInput &Input,
                                 std::string &Errors) {
  // The result is built with OpenMP on, so that is how it must be read.
  SmallVector<const char *> Words(Args);
  Words.push_back("-fopenmp");
  CompilerInvocation Invocation;
  if (!prepareBatchParse(Invocation, Words, Opts))
    return std::nullopt;
  llvm::raw_string_ostream Stream(Errors);
  TextDiagnosticPrinter Printer(Stream, Invocation.getDiagnosticOpts());
  return proposeMigration(Invocation, Opts, Input, Printer);
}

std::optional<std::vector<Finding>> diagnose(ArrayRef<const char *> Args,
                                             const Options &Opts) {
  CompilerInvocation Invocation;
  if (!prepareBatchParse(Invocation, Args, Opts))
    return std::nullopt;
  FindingCollector Collector(
      Invocation.getDiagnosticOpts(),
      Invocation.getFrontendOpts().Inputs.front().getFile());
  translate(Invocation, Opts, Collector);
  return std::move(Collector.Findings);
}

bool compile(ArrayRef<const char *> Args, const CommandLine &Line,
             Memory Policy) {
  CompilerInvocation Invocation;
  if (!parseArguments(Invocation, Args))
    return false;
  if (Line.StandsFor == Vendor::Intel && !useIccStandard(Invocation, Args))
    return false;
  FrontendOptions &Frontend = Invocation.getFrontendOpts();
  // Timers report when they are freed.
  Frontend.DisableFree &=
      Policy == Memory::MayLeak && !Invocation.getCodeGenOpts().TimePasses;
  Invocation.getCodeGenOpts().DisableFree = Frontend.DisableFree;
  if (Frontend.TimeTracePath.empty())
    return run(Invocation, Line);

  llvm::timeTraceProfilerInitialize(Frontend.TimeTraceGranularity, ProductName);
  bool Compiled = run(Invocation, Line) &&
                  succeeded(llvm::timeTraceProfilerWrite(Frontend.TimeTracePath,
                                                         Frontend.OutputFile));
  llvm::timeTraceProfilerCleanup();
  return Compiled;
}

} // namespace offloadcc::driver
