#include "offloadcc/Source/Revisions.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc {

void Revisions::add(const TokenLog &Tokens, const Edits &Changes,
                    const std::string &Preamble) {
  const SourceManager &Sources = Tokens.PP.getSourceManager();
  FileID Main = Sources.getMainFileID();
  if (!Original)
    Original = llvm::MemoryBuffer::getMemBufferCopy(
        Sources.getBufferData(Main),
        Sources.getFilename(Sources.getLocForStartOfFile(Main)));
  std::vector<TextOrigin> Origins;
  Revision &Added = All.emplace_back();
  Added.Text = llvm::MemoryBuffer::getMemBufferCopy(
      Preamble + renderFile(Tokens, Changes, &Origins));
  Added.Stretches[0] = {"", 0, false};
  for (const TextOrigin &Each : Origins) {
    auto [File, Offset] = Sources.getDecomposedLoc(Each.From);
    Added.Stretches[Preamble.size() + Each.Offset] = {
        File == Main ? "" : Sources.getFilename(Each.From).str(), Offset,
        Each.IsCopy};
  }
}

Revisions::Place Revisions::originOf(unsigned Offset, unsigned Length) const {
  assert(!empty() && Offset <= latest()->getBufferSize());
  Place Found{"", Offset, true};
  for (const Revision &Each : llvm::reverse(All)) {
    auto After = Each.Stretches.upper_bound(Found.Offset);
    const auto &[Start, From] = *std::prev(After);
    bool Fits =
        After == Each.Stretches.end() || Found.Offset + Length <= After->first;
    Found = {From.Header,
             From.Offset + (From.IsCopy ? Found.Offset - Start : 0),
             Found.IsCopy && From.IsCopy && Fits};
    if (!Found.Header.empty())
      break;
  }
  return Found;
}

void RevisionMessages::startParse() {
  IsRevised = !Texts.empty();
  Loaded.clear();
  for (auto &[Key, Times] : Said)
    Times.InThisParse = 0;
}

bool RevisionMessages::isRepeat(const Diagnostic &Info, StringRef Message) {
  PresumedLoc Place;
  if (Info.getLocation().isValid())
    Place = Info.getSourceManager().getPresumedLoc(Info.getLocation());
  Count &Times = Said[{Place.isValid() ? Place.getFilename() : "",
                       Place.isValid() ? Place.getLine() : 0, Message.str()}];
  if (++Times.InThisParse <= Times.Shown)
    return true;
  Times.Shown = Times.InThisParse;
  return false;
}

void RevisionMessages::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                        const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (Level != DiagnosticsEngine::Note)
    Showing = Level >= DiagnosticsEngine::Error || !isRepeat(Info, Message);
  if (!Showing)
    return;
  if (!IsRevised || Info.getLocation().isInvalid())
    return Next.HandleDiagnostic(Level, Info);

  SourceManager &Sources = Info.getSourceManager();
  SourceLocation Where = Info.getLocation();
  if (auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Where));
      File == Sources.getMainFileID())
    Where =
        locate(Sources, Texts.originOf(Offset, 1), Sources.getFileLoc(Where));
  DiagnosticStorage Parts;
  for (CharSourceRange Range : Info.getRanges())
    if (CharSourceRange Original = locate(Sources, Range); Original.isValid())
      Parts.DiagRanges.push_back(Original);
  for (FixItHint Fix : Info.getFixItHints()) {
    Fix.RemoveRange = locate(Sources, Fix.RemoveRange);
    if (Fix.RemoveRange.isInvalid() || Fix.InsertFromRange.isValid()) {
      Parts.FixItHints.clear();
      break;
    }
    Parts.FixItHints.push_back(Fix);
  }
  Next.HandleDiagnostic(
      Level, Diagnostic(Info.getDiags(), Where, Info.getID(), Parts, Message));
}

SourceLocation RevisionMessages::locate(SourceManager &Sources,
                                        const Revisions::Place &Origin,
                                        SourceLocation Revised) {
  auto Load = [&] {
    OptionalFileEntryRef Header =
        Origin.Header.empty()
            ? std::nullopt
            : Sources.getFileManager().getOptionalFileRef(Origin.Header);
    return Header ? Sources.createFileID(*Header, {}, SrcMgr::C_User)
                  : Sources.createFileID(Texts.original());
  };
  FileID &Plain = Loaded[{Origin.Header, "", 0}];
  if (Plain.isInvalid())
    Plain = Load();
  SourceLocation Found = Sources.getComposedLoc(Plain, Origin.Offset);
  // The revision's `#line` marks have kept the user's numbering.
  PresumedLoc Numbered = Sources.getPresumedLoc(Revised);
  int Shift = Numbered.getLine() - Sources.getLineNumber(Plain, Origin.Offset);
  if ((!Origin.IsCopy && !Origin.Offset) ||
      (!Shift && Sources.getBufferName(Found) == Numbered.getFilename()))
    return Found;
  FileID &Shifted = Loaded[{Origin.Header, Numbered.getFilename(), Shift}];
  if (Shifted.isInvalid()) {
    Shifted = Load();
    // As if the first line were a mark that gives the number of the second.
    Sources.AddLineNote(Sources.getLocForStartOfFile(Shifted), 2 + Shift,
                        Sources.getLineTableFilenameID(Numbered.getFilename()),
                        /*IsFileEntry=*/false, /*IsFileExit=*/false,
                        SrcMgr::C_User);
  }
  return Sources.getComposedLoc(Shifted, Origin.Offset);
}

/// Invalid unless all of \p Range is the user's own text.
CharSourceRange RevisionMessages::locate(SourceManager &Sources,
                                         CharSourceRange Range) {
  Range = Lexer::makeFileCharRange(Range, Sources, *Dialect);
  if (Range.isInvalid())
    return Range;
  auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
  if (File != Sources.getMainFileID())
    return Range;
  unsigned Length = Sources.getFileOffset(Range.getEnd()) - Offset;
  // An insertion goes with the character before it.
  unsigned Before = !Length && Offset;
  Revisions::Place Origin = Texts.originOf(Offset - Before, Length + Before);
  if (!Origin.IsCopy)
    return {};
  SourceLocation Begin =
      locate(Sources, Origin, Range.getBegin()).getLocWithOffset(Before);
  return CharSourceRange::getCharRange(Begin, Begin.getLocWithOffset(Length));
}

} // namespace offloadcc
