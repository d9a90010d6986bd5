// A file that has been repaired, or whose array notation has become loops, is
// parsed again. Each revised text knows where its parts came from, so messages
// and fixes are placed in the text that the user wrote.
#ifndef OFFLOADCC_SOURCE_REVISIONS_H
#define OFFLOADCC_SOURCE_REVISIONS_H

#include "offloadcc/Source/Edits.h"
#include "clang/Basic/Diagnostic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace offloadcc {

class Revisions {
public:
  /// Revises the file that \p Tokens came from. \p Preamble goes before it.
  void add(const TokenLog &Tokens, const Edits &Changes,
           const std::string &Preamble = "");

  size_t size() const { return All.size(); }
  bool empty() const { return All.empty(); }
  llvm::MemoryBuffer *latest() const { return All.back().Text.get(); }
  /// The main file as it first was, under its name.
  llvm::MemoryBufferRef original() const { return *Original; }

  struct Place {
    /// A header that was written out in a revision. Empty for the main file.
    std::string Header;
    unsigned Offset;
    /// Whether the bytes are a copy of those there. Otherwise they were written
    /// for the token there.
    bool IsCopy;
  };
  /// Where \p Length bytes at \p Offset of the latest text came from.
  Place originOf(unsigned Offset, unsigned Length) const;

private:
  struct Revision {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    /// By their offsets in Text: places in the revision before.
    std::map<unsigned, Place> Stretches;
  };

  std::unique_ptr<llvm::MemoryBuffer> Original;
  std::vector<Revision> All;
};

/// Passes on the messages of all the parses of a file as if there had been one,
/// of the original text. Drops a fix that touches text which is not the user's.
class RevisionMessages : public clang::DiagnosticConsumer {
public:
  RevisionMessages(const Revisions &Texts, clang::DiagnosticConsumer &Next)
      : Texts(Texts), Next(Next) {}

  /// Call before each parse. A revision that is added later is not yet in use.
  void startParse();

  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override {
    Dialect = &Language;
    Next.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Next.EndSourceFile(); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

private:
  bool isRepeat(const clang::Diagnostic &Info, llvm::StringRef Message);
  clang::SourceLocation locate(clang::SourceManager &Sources,
                               const Revisions::Place &Origin,
                               clang::SourceLocation Revised);
  clang::CharSourceRange locate(clang::SourceManager &Sources,
                                clang::CharSourceRange Range);

  const Revisions &Texts;
  clang::DiagnosticConsumer &Next;
  const clang::LangOptions *Dialect = nullptr;
  bool IsRevised = false, Showing = true;

  struct Count {
    unsigned Shown = 0, InThisParse = 0;
  };
  /// By file, line and text.
  std::map<std::tuple<std::string, unsigned, std::string>, Count> Said;
  /// The original texts in this parse's source manager, by header and by the
  /// name and shift in lines that the user's `#line` gives them.
  std::map<std::tuple<std::string, std::string, int>, clang::FileID> Loaded;
};

} // namespace offloadcc

#endif
