// Fills the TokenLog, and follows what can be told from tokens alone.
#ifndef OFFLOADCC_FRONTEND_TOKENRECORDER_H
#define OFFLOADCC_FRONTEND_TOKENRECORDER_H

#include "offloadcc/Frontend/Reader.h"
#include "clang/Lex/Preprocessor.h"

namespace offloadcc {

class TokenRecorder : public clang::PPCallbacks {
public:
  TokenRecorder(clang::Preprocessor &PP, const Options &Opts,
                Diagnostics &Diags, Reading &Result, TokenFilters Filters);

  /// Whether the next token lies outside every function and class.
  bool atFileScope() const { return !llvm::is_contained(Braces, Brace::Other); }

  void PragmaDirective(clang::SourceLocation Location,
                       clang::PragmaIntroducerKind Introducer) override;

protected:
  clang::Preprocessor &PP;
  const Options &Opts;
  Diagnostics &Diags;
  Reading &Result;

private:
  enum class Brace { Namespace, Other };

  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &,
                          llvm::StringRef Name, bool Angled,
                          clang::CharSourceRange NameRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind,
                        clang::FileID Previous, clang::SourceLocation) override;
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation) override {
    Result.Tokens.Skipped.push_back(Range);
  }
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *) override {
    noteMacroChange(Name.getIdentifierInfo());
  }
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    noteMacroChange(Name.getIdentifierInfo());
  }
  void noteMacroChange(const clang::IdentifierInfo *Name) {
    Result.Tokens.MacroChanges.push_back({Result.Tokens.size(), Name});
  }

  unsigned addLine(TokenLog::Role Is, clang::SourceLocation Location,
                   TokenLog::Line Line);
  void onToken(const clang::Token &Current);
  void followBraces(const clang::Token &Current);

  void showParser(const clang::Token &Current, clang::Token Instead);
  /// The last directive, if no code has come since. Otherwise null.
  const Directive *directiveJustBefore() const;
  bool followsLoopDirective() const;
  /// Keeps the pragma that \p Real is reading, whose words are \p Text, from
  /// Clang and from the rewritten source.
  void skipPragma(unsigned Index, clang::Lexer &Real, llvm::StringRef Text);

  TokenFilters Filters;
  std::vector<Brace> Braces;
  /// The Include entries of the files being read, innermost last.
  std::vector<unsigned> OpenIncludes;
  Brace NextBrace = Brace::Other;
  bool InOpenMP = false;
};

} // namespace offloadcc

#endif
