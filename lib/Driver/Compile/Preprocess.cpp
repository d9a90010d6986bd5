#include "Preprocess.h"
#include "ClangRun.h"
#include "DirectiveDetector.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "offloadcc/Translate/Translate.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Lex/TokenConcatenation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace clang;

namespace offloadcc::driver {
namespace {

/// Clang prints an unknown pragma as it was written. This hands the printer one
/// token instead, whose text is the pragma with its macros expanded.
class ExpandingHandler : public PragmaHandler {
public:
  ExpandingHandler(StringRef Name, bool &Seen)
      : PragmaHandler(Name), Seen(Seen) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &) override {
    Seen = true;
    bool OwnsLine = Introducer.Kind == PIK_HashPragma;
    std::string Text = (OwnsLine ? "#pragma " : "\n#pragma ") + getName().str();
    TokenConcatenation Pasting(PP);
    Token Before[2] = {}, Next;
    for (PP.Lex(Next); Next.isNot(tok::eod); PP.Lex(Next)) {
      if (Before[1].is(tok::unknown) || Next.hasLeadingSpace() ||
          Pasting.AvoidConcat(Before[0], Before[1], Next))
        Text += ' ';
      Text += PP.getSpelling(Next);
      Before[0] = std::exchange(Before[1], Next);
    }

    // The printer ends its line after an eod. The preprocessor would discard
    // tokens that end with one, so an annotation, which prints nothing, is
    // last.
    SourceLocation Place =
        PP.getSourceManager().getExpansionLoc(Introducer.Loc);
    const tok::TokenKind Kinds[] = {tok::unknown, tok::eod,
                                    tok::annot_pragma_unused};
    auto Line = std::make_unique<Token[]>(std::size(Kinds));
    for (auto [Index, Kind] : llvm::enumerate(Kinds)) {
      Line[Index].startToken();
      Line[Index].setKind(Kind);
      Line[Index].setLocation(Place);
    }
    Line[0].setFlagValue(Token::StartOfLine, OwnsLine);
    PP.CreateString(OwnsLine ? Text : Text + '\n', Line[0], Place, Place);
    PP.EnterTokenStream(std::move(Line), std::size(Kinds),
                        /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

private:
  bool &Seen;
};

/// Collects from the host's run and the device's, and writes once.
class DependencyUnion : public DependencyFileGenerator {
public:
  using DependencyFileGenerator::DependencyFileGenerator;
  void finishedMainFile(DiagnosticsEngine &) override {}
  void write(DiagnosticsEngine &Diags) {
    DependencyFileGenerator::finishedMainFile(Diags);
  }
};

/// Finds what the preprocessor reads with the device's macros defined.
class DeviceAction : public PreprocessorFrontendAction {
public:
  bool HasDirectives = false;
  llvm::BLAKE3 Digest;
  std::vector<std::string> Files;

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.IgnorePragmas();
    for (StringRef Name : TranslatedPragmas)
      PP.AddPragmaHandler(new ExpandingHandler(Name, HasDirectives));
    PP.EnterMainSourceFile();
    SourceManager &Sources = PP.getSourceManager();
    Token Next;
    for (PP.Lex(Next); Next.isNot(tok::eof); PP.Lex(Next)) {
      if (Next.isAnnotation())
        continue;
      std::string Spelling = PP.getSpelling(Next);
      HasDirectives |= StringRef(Spelling).equals_insensitive("mic");
      Digest.update(Spelling + " ");
    }
    // A header that only defines macros yields no token.
    for (unsigned I = 0; I < Sources.local_sloc_entry_size(); ++I)
      if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(I);
          Entry.isFile() && Entry.getFile().getContentCache().OrigEntry)
        Files.push_back(Entry.getFile().getName().str());
  }
};

class HostAction : public PreprocessorFrontendAction {
public:
  HostAction(const CompilerInvocation &Invocation, const Options &Opts,
             DependencyUnion *Dependencies)
      : Invocation(Invocation), Opts(Opts), Dependencies(Dependencies) {}

private:
  void ExecuteAction() override {
    CompilerInstance &Run = getCompilerInstance();
    Preprocessor &PP = Run.getPreprocessor();
    for (StringRef Name : TranslatedPragmas)
      PP.AddPragmaHandler(new ExpandingHandler(Name, HasDirectives));
    std::unique_ptr<raw_ostream> Out;
    if (Invocation.getFrontendOpts().ProgramAction ==
        frontend::PrintPreprocessedInput) {
      Out = Run.createDefaultOutputFile(/*Binary=*/false, getCurrentFile());
      if (!Out)
        return;
      DoPrintPreprocessedInput(PP, Out.get(), Run.getPreprocessorOutputOpts());
    } else {
      PP.IgnorePragmas();
      PP.EnterMainSourceFile();
      PP.LexTokensUntilEOF();
    }
    if (sawDeviceMacro(PP) || !Opts.DeviceArguments.empty())
      preprocessForDevice(Out.get());
    if (Dependencies)
      Dependencies->write(Run.getDiagnostics());
  }

  /// Errors are left to the compile, which may never read the device's
  /// branches.
  void preprocessForDevice(raw_ostream *Out) {
    std::unique_ptr<CompilerInstance> Run =
        createClangRun(Invocation, llvm::nulls());
    Run->getDependencyOutputOpts() = {};
    Run->getHeaderSearchOpts().Verbose = false;
    addDeviceOptions(Run->getInvocation(), Opts);
    if (Dependencies)
      onPreprocessor(*Run, [&](Preprocessor &PP) {
        Dependencies->attachToPreprocessor(PP);
      });
    DeviceAction Device;
    Run->ExecuteAction(Device);

    const PreprocessorOutputOptions &Style =
        Invocation.getPreprocessorOutputOpts();
    if (!Out || !Style.ShowCPP || !(HasDirectives || Device.HasDirectives))
      return;
    *Out << "#pragma offloadcc device_branches "
         << llvm::toHex(Device.Digest.final<16>()) << '\n';
    if (Style.ShowLineMarkers)
      for (const std::string &File : Device.Files)
        *Out << "# 1 \"" << Lexer::Stringify(File) << "\"\n";
  }

  const CompilerInvocation &Invocation;
  const Options &Opts;
  DependencyUnion *Dependencies;
  bool HasDirectives = false;
};

} // namespace

bool preprocess(const CompilerInvocation &Invocation, const Options &Opts) {
  std::unique_ptr<CompilerInstance> Run =
      createClangRun(Invocation, llvm::errs());
  std::optional<DependencyUnion> Dependencies;
  if (DependencyOutputOptions &Wanted = Run->getDependencyOutputOpts();
      !Wanted.OutputFile.empty()) {
    Dependencies.emplace(Wanted);
    Wanted.OutputFile.clear();
    onPreprocessor(*Run, [&](Preprocessor &PP) {
      Dependencies->attachToPreprocessor(PP);
    });
  }
  HostAction Action(Invocation, Opts, Dependencies ? &*Dependencies : nullptr);
  return Run->ExecuteAction(Action);
}

bool hasLostDeviceBranches(StringRef Preprocessed) {
  return Preprocessed.contains("\n#pragma offloadcc device_branches ");
}

} // namespace offloadcc::driver
