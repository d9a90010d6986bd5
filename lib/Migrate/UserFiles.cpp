#include "UserFiles.h"
#include "clang/Basic/FileManager.h"
#include "clang/Lex/Preprocessor.h"
#include <cstring>

using namespace clang;

namespace offloadcc::migrate {

UserFiles::UserFiles(const TokenLog &Tokens)
    : Sources(Tokens.PP.getSourceManager()), Tokens(Tokens) {
  std::set<FileID> Ids = {Sources.getMainFileID()};
  for (const auto &[Index, Line] : Tokens.Lines)
    if (Line.Entered.isValid() &&
        !Sources.isInSystemHeader(Sources.getLocForStartOfFile(Line.Entered)))
      Ids.insert(Line.Entered);
  for (FileID Id : Ids) {
    SmallString<256> Given(Sources.getFileEntryRefForID(Id)->getName()), Real;
    Sources.getFileManager().makeAbsolutePath(Given);
    std::string Path(llvm::sys::fs::real_path(Given, Real) ? Given : Real);
    auto [Entry, IsNew] =
        ByPath.try_emplace(Path, Path, Sources.getBufferData(Id));
    ById[Id] = &Entry->second;
    if (IsNew)
      All.push_back(&Entry->second);
  }
}

const RawFile *UserFiles::file(FileID Id) const {
  auto Found = ById.find(Id);
  return Found == ById.end() ? nullptr : Found->second;
}

unsigned UserFiles::lengthOf(SourceLocation Token) const {
  return Lexer::MeasureTokenLength(Sources.getSpellingLoc(Token), Sources,
                                   Tokens.PP.getLangOpts());
}

/// Each token of a `_Pragma` counts as a whole expansion of the operator.
static bool isInPragmaString(const SourceManager &Sources, SourceLocation At) {
  return At.isMacroID() && !Sources.isMacroArgExpansion(At) &&
         Sources.isWrittenInScratchSpace(Sources.getImmediateSpellingLoc(At)) &&
         std::strncmp(Sources.getCharacterData(
                          Sources.getImmediateExpansionRange(At).getBegin()),
                      "_Pragma", std::strlen("_Pragma")) == 0;
}

std::vector<SourceRange> UserFiles::levelsOf(SourceRange Range) const {
  if (Range.isInvalid())
    return {};
  std::vector<SourceLocation> Begins = {Range.getBegin()},
                              Ends = {Range.getEnd()};
  for (SourceLocation Outer;
       Begins.back().isMacroID() && !isInPragmaString(Sources, Begins.back()) &&
       Sources.isAtStartOfImmediateMacroExpansion(Begins.back(), &Outer);)
    Begins.push_back(Outer);
  for (SourceLocation Outer;
       Ends.back().isMacroID() && !isInPragmaString(Sources, Ends.back()) &&
       lengthOf(Ends.back()) &&
       Sources.isAtEndOfImmediateMacroExpansion(
           Ends.back().getLocWithOffset(lengthOf(Ends.back())), &Outer);)
    Ends.push_back(Outer);
  for (SourceLocation *Outermost : {&Begins.back(), &Ends.back()})
    if (isInPragmaString(Sources, *Outermost))
      *Outermost = Sources.getImmediateSpellingLoc(*Outermost);
  std::vector<SourceRange> Levels;
  for (SourceLocation Begin : Begins)
    for (SourceLocation End : Ends)
      if (Sources.isWrittenInSameFile(Begin, End) && Begin <= End)
        Levels.emplace_back(Begin, End);
  return Levels;
}

Span UserFiles::spanOf(SourceRange InFile) const {
  auto [Id, Begin] = Sources.getDecomposedLoc(InFile.getBegin());
  auto [EndId, End] = Sources.getDecomposedLoc(InFile.getEnd());
  const RawFile *File = file(Id);
  if (!File || Id != EndId)
    return {};
  size_t First = File->tokenAt(Begin);
  return {File,
          First < File->Tokens.size() ? File->Tokens[First].Offset : Begin,
          End + lengthOf(InFile.getEnd())};
}

Span UserFiles::spelled(SourceRange Range) const {
  auto [Begin, End] = std::pair(Range.getBegin(), Range.getEnd());
  if (Range.isInvalid() || (Begin.isFileID() && End.isFileID()))
    return Range.isValid() ? spanOf(Range) : Span();
  auto Inside = [&](SourceRange Level) {
    return spelled({Sources.getImmediateSpellingLoc(Level.getBegin()),
                    Sources.getImmediateSpellingLoc(Level.getEnd())});
  };
  // Clang may split one argument into several expansions.
  if (Sources.isMacroArgExpansion(Begin) && Sources.isMacroArgExpansion(End) &&
      Sources.getImmediateExpansionRange(Begin).getBegin() ==
          Sources.getImmediateExpansionRange(End).getBegin())
    return Inside(Range);
  for (SourceRange Level : levelsOf(Range))
    if (Span Found =
            Level.getBegin().isFileID() ? spanOf(Level) : Inside(Level))
      return Found;
  return {};
}

Span UserFiles::expanded(SourceRange Range) const {
  std::vector<SourceRange> Levels = levelsOf(Range);
  return !Levels.empty() && Levels.back().getBegin().isFileID()
             ? spanOf(Levels.back())
             : Span();
}

std::optional<std::string> UserFiles::asWritten(SourceRange Range) const {
  std::vector<SourceRange> Levels = levelsOf(Range);
  if (Levels.empty())
    return std::nullopt;
  SourceLocation Begin = Levels.back().getBegin(), End = Levels.back().getEnd();
  if (Begin.isMacroID())
    return std::nullopt;
  const char *First = Sources.getCharacterData(Begin);
  std::string Copy(First, Sources.getCharacterData(End) + lengthOf(End));
  RawFile Piece("", Copy);
  if (!Piece.Directives.empty())
    return std::nullopt;
  return Piece.joined(0, Piece.Tokens.size());
}

FilePlace UserFiles::placeOf(SourceLocation Location) const {
  if (Location.isInvalid())
    return {mainFile().Path, 0};
  if (Span Found = spelled(Location))
    return Found.place();
  auto [Id, Offset] = Sources.getDecomposedExpansionLoc(Location);
  if (const RawFile *File = file(Id))
    return {File->Path, Offset};
  return placeOf(Sources.getIncludeLoc(Id));
}

bool UserFiles::isSkipped(const RawFile &File, unsigned Offset) const {
  return llvm::all_of(ById, [&](const auto &Entry) {
    SourceLocation Place = Sources.getComposedLoc(Entry.first, Offset);
    return Entry.second != &File ||
           llvm::any_of(Tokens.Skipped, [&](SourceRange Range) {
             return Range.getBegin() <= Place && Place <= Range.getEnd();
           });
  });
}

} // namespace offloadcc::migrate
