#include "Tripwire.h"
#include "offloadcc/Frontend/IccBuiltins.h"
#include "offloadcc/Frontend/Reader.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc::driver {
namespace {

class Tripwire : public PPCallbacks {
public:
  Tripwire(Preprocessor &PP, bool &Tripped) : PP(PP), Tripped(Tripped) {}

  /// The parser registers its own handler for `acc`, so ours wait until then.
  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (std::exchange(HasHandlers, true))
      return;
    EmptyPragmaHandler Parsers("acc");
    PP.RemovePragmaHandler(&Parsers);
    for (StringRef Name : TranslatedPragmas)
      PP.AddPragmaHandler(new Handler(Name, *this));
  }

  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    tested(Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    tested(Name);
  }
  void If(SourceLocation, SourceRange, ConditionValueKind) override {
    if (sawDeviceMacro(PP))
      trip();
  }
  void Elif(SourceLocation Place, SourceRange Condition,
            ConditionValueKind Value, SourceLocation) override {
    If(Place, Condition, Value);
  }

  /// Where Clang knows __declspec, it skips __declspec(target(mic)).
  void EndOfMainFile() override {
    const IdentifierTable &Names = PP.getIdentifierTable();
    Tripped |= sawDeviceMacro(PP) || (PP.getLangOpts().DeclSpecKeyword &&
                                      (Names.find("mic") != Names.end() ||
                                       Names.find("MIC") != Names.end()));
    // Where C may declare functions implicitly, icc's builtins compile.
    for (StringRef Builtin : IccBuiltins)
      Tripped |=
          Names.find(Builtin) != Names.end() &&
          !PP.isMacroDefined(Builtin == "_mm_malloc" || Builtin == "_mm_free"
                                 ? "__MM_MALLOC_H"
                                 : Builtin);
  }

private:
  struct Handler : PragmaHandler {
    Handler(StringRef Name, Tripwire &Wire) : PragmaHandler(Name), Wire(Wire) {}
    void HandlePragma(Preprocessor &, PragmaIntroducer, Token &) override {
      Wire.trip();
    }
    Tripwire &Wire;
  };

  void tested(const Token &Name) {
    if (llvm::is_contained(DeviceMacros, Name.getIdentifierInfo()->getName()))
      trip();
  }

  /// After a fatal error Clang opens no more headers and makes no code.
  void trip() {
    if (std::exchange(Tripped, true))
      return;
    DiagnosticsEngine &Diags = PP.getDiagnostics();
    Diags.Report(Diags.getCustomDiagID(DiagnosticsEngine::Fatal,
                                       "the file needs translating"));
  }

  Preprocessor &PP;
  bool &Tripped;
  bool HasHandlers = false;
};

} // namespace

bool sawDeviceMacro(const Preprocessor &PP) {
  const IdentifierTable &Names = PP.getIdentifierTable();
  return llvm::any_of(DeviceMacros, [&](StringRef Macro) {
    return Names.find(Macro) != Names.end();
  });
}

void setTripwire(Preprocessor &PP, bool &Tripped) {
  PP.addPPCallbacks(std::make_unique<Tripwire>(PP, Tripped));
}

bool looksTranslated(StringRef Source) {
  return Source.contains("#pragma acc ") || Source.contains("#pragma offload");
}

} // namespace offloadcc::driver
