#include "DirectiveDetector.h"
#include "offloadcc/Icc/IccBuiltins.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offloadcc::driver {
namespace {

/// The first two words of the pragma that \p PP is about to read.
std::pair<StringRef, StringRef> nextPragma(const Preprocessor &PP,
                                           PragmaIntroducerKind Introducer) {
  if (Introducer == PIK___pragma)
    return {};
  const auto &Real = *static_cast<Lexer *>(PP.getCurrentLexer());
  Lexer Raw(SourceLocation::getFromRawEncoding(1), PP.getLangOpts(),
            Real.getBuffer().begin(), Real.getBufferLocation(),
            Real.getBuffer().end());
  auto Word = [&] {
    Token Next;
    Raw.LexFromRawLexer(Next);
    return Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
  };
  StringRef First = Word();
  return {First, Word()};
}

class DirectiveRefuser : public PPCallbacks {
public:
  DirectiveRefuser(Preprocessor &PP, const Options &Opts)
      : PP(PP), Opts(Opts) {}

  void PragmaDirective(SourceLocation Place,
                       PragmaIntroducerKind Introducer) override {
    StringRef Name = nextPragma(PP, Introducer).first;
    if (Name == "acc"
            ? Opts.OpenACC
            : llvm::is_contained(
                  {"offload", "offload_transfer", "offload_wait"}, Name) &&
                  Opts.Offload != OffloadMode::None)
      PP.Diag(Place, PP.getDiagnostics().getCustomDiagID(
                         DiagnosticsEngine::Error,
                         "directives are supported in C and C++ only; move "
                         "this code, or ignore them with -noacc -qno-offload"));
  }

private:
  Preprocessor &PP;
  const Options &Opts;
};

class DirectiveDetector : public PPCallbacks {
public:
  DirectiveDetector(Preprocessor &PP, bool IsIcc, bool &NeedsTranslating)
      : PP(PP), IsIcc(IsIcc), NeedsTranslating(NeedsTranslating) {}

  /// The parser registers its own handler for `acc`, so ours wait until then.
  void PragmaDirective(SourceLocation,
                       PragmaIntroducerKind Introducer) override {
    if (IsIcc && PP.getLangOpts().OpenMP)
      if (auto [Space, Name] = nextPragma(PP, Introducer);
          Space == "omp" && (Name == "target" || PP.isMacroDefined(Name)))
        abandonCompile();
    if (std::exchange(HasHandlers, true))
      return;
    EmptyPragmaHandler Parsers("acc");
    PP.RemovePragmaHandler(&Parsers);
    for (StringRef Name : TranslatedPragmas)
      PP.AddPragmaHandler(new Handler(Name, *this));
  }

  /// Where Clang knows __declspec, it skips __declspec(target(mic)).
  void EndOfMainFile() override {
    const IdentifierTable &Names = PP.getIdentifierTable();
    NeedsTranslating |=
        PP.getLangOpts().DeclSpecKeyword &&
        (Names.find("mic") != Names.end() || Names.find("MIC") != Names.end());
    // Where C may declare functions implicitly, icc's builtins compile.
    for (StringRef Builtin : IccBuiltins)
      NeedsTranslating |=
          Names.find(Builtin) != Names.end() &&
          !PP.isMacroDefined(Builtin == "_mm_malloc" || Builtin == "_mm_free"
                                 ? "__MM_MALLOC_H"
                                 : Builtin);
  }

private:
  struct Handler : PragmaHandler {
    Handler(StringRef Name, DirectiveDetector &Detector)
        : PragmaHandler(Name), Detector(Detector) {}
    void HandlePragma(Preprocessor &, PragmaIntroducer, Token &) override {
      Detector.abandonCompile();
    }
    DirectiveDetector &Detector;
  };

  /// After a fatal error Clang opens no more headers and makes no code.
  void abandonCompile() {
    if (std::exchange(NeedsTranslating, true))
      return;
    DiagnosticsEngine &Diags = PP.getDiagnostics();
    Diags.Report(Diags.getCustomDiagID(DiagnosticsEngine::Fatal,
                                       "the file needs translating"));
  }

  Preprocessor &PP;
  bool IsIcc;
  bool &NeedsTranslating;
  bool HasHandlers = false;
};

} // namespace

void addDirectiveDetector(Preprocessor &PP, bool IsIcc,
                          bool &NeedsTranslating) {
  PP.addPPCallbacks(
      std::make_unique<DirectiveDetector>(PP, IsIcc, NeedsTranslating));
}

void refuseDirectives(Preprocessor &PP, const Options &Opts) {
  PP.addPPCallbacks(std::make_unique<DirectiveRefuser>(PP, Opts));
}

bool showsDirective(StringRef Source) {
  for (StringRef Line : llvm::split(Source, '\n'))
    if (Line = Line.ltrim();
        Line.starts_with("#pragma acc ") || Line.starts_with("#pragma offload"))
      return true;
  return false;
}

} // namespace offloadcc::driver
