// Finds the text, in the user's own files, that Clang's locations stand for.
#ifndef OFFLOADCC_MIGRATE_USERFILES_H
#define OFFLOADCC_MIGRATE_USERFILES_H

#include "Text/RawFile.h"
#include "offloadcc/Source/TokenLog.h"
#include "clang/Basic/SourceManager.h"

namespace offloadcc::migrate {

/// The bytes of a file from Begin up to End. False if there is no such text.
struct Span {
  const RawFile *File = nullptr;
  unsigned Begin = 0, End = 0;

  explicit operator bool() const { return File; }
  FilePlace place() const { return {File->Path, Begin}; }
  llvm::StringRef text() const { return File->Text.slice(Begin, End); }
  TextEdit replace(std::string New) const {
    return File->replace(Begin, End, std::move(New));
  }
  TextEdit remove() const { return File->remove(Begin, End); }
};

class UserFiles {
public:
  explicit UserFiles(const TokenLog &Tokens);

  /// Null for a system header, and for text that is in no file.
  const RawFile *file(clang::FileID Id) const;
  const RawFile &mainFile() const { return *file(Sources.getMainFileID()); }
  /// Each once, however often it was included.
  const std::vector<const RawFile *> &all() const { return All; }

  /// The text that gave just these tokens. That is in a macro's definition if
  /// they all came from there.
  Span spelled(clang::SourceRange Range) const;
  /// The same outside every macro: for `N`, the name and not its definition.
  Span expanded(clang::SourceRange Range) const;
  /// \p Range as its author wrote it, on one line, if that text means the same
  /// in a directive beside it.
  std::optional<std::string> asWritten(clang::SourceRange Range) const;
  /// Where to report on \p Location.
  FilePlace placeOf(clang::SourceLocation Location) const;
  /// Whether the parse skipped \p Offset every time that it read \p File.
  bool isSkipped(const RawFile &File, unsigned Offset) const;

  const clang::SourceManager &Sources;

private:
  /// The levels of macro expansion at which \p Range is a run of tokens, from
  /// the innermost out.
  std::vector<clang::SourceRange> levelsOf(clang::SourceRange Range) const;
  Span spanOf(clang::SourceRange InFile) const;
  unsigned lengthOf(clang::SourceLocation Token) const;

  const TokenLog &Tokens;
  std::map<std::string, RawFile> ByPath;
  std::map<clang::FileID, const RawFile *> ById;
  std::vector<const RawFile *> All;
};

} // namespace offloadcc::migrate

#endif
