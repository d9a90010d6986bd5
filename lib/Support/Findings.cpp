#include "offloadcc/Support/Findings.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace offloadcc {
namespace {

/// Empty if there is no such file.
std::string realPath(StringRef Name) {
  SmallString<256> Real;
  return llvm::sys::fs::real_path(Name, Real) ? "" : std::string(Real);
}

/// The original of a revised file is a buffer that has the file's name.
std::string pathOf(const SourceManager &Sources, FileID File) {
  SmallString<256> Given =
      Sources.getBufferName(Sources.getLocForStartOfFile(File));
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (Entry)
    Given = Entry->getName();
  Sources.getFileManager().makeAbsolutePath(Given);
  std::string Real = realPath(Given);
  return Real.empty() && Entry ? std::string(Given) : Real;
}

PlacedMessage describe(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  if (Info.getLocation().isInvalid() || !Info.hasSourceManager())
    return {"", 0, 0, std::string(Message)};
  const SourceManager &Sources = Info.getSourceManager();
  auto [File, Offset] =
      Sources.getDecomposedLoc(Sources.getFileLoc(Info.getLocation()));
  StringRef Before = Sources.getBufferData(File).take_front(Offset).take_back(
      Sources.getColumnNumber(File, Offset) - 1);
  Before.consume_front("\xEF\xBB\xBF");
  unsigned Characters =
      llvm::count_if(Before, [](char Byte) { return (Byte & 0xC0) != 0x80; });
  return {pathOf(Sources, File), Sources.getLineNumber(File, Offset),
          Characters + 1, std::string(Message)};
}

} // namespace

FindingCollector::FindingCollector(DiagnosticOptions &Style, StringRef Input)
    : Input(realPath(Input)), Printer(Stream, Style) {
  if (this->Input.empty())
    this->Input = Input;
  Stream.enable_colors(Style.ShowColors);
}

void FindingCollector::BeginSourceFile(const LangOptions &Language,
                                       const Preprocessor *PP) {
  Dialect = Language;
  Printer.BeginSourceFile(Language, PP);
}

void FindingCollector::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                        const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  Printer.HandleDiagnostic(Level, Info);
  PlacedMessage What = describe(Info);
  if (Level == DiagnosticsEngine::Note && !Findings.empty()) {
    Findings.back().Notes.push_back(What);
  } else {
    std::optional<Warning> Rule = warningOf(Info);
    assert(!Rule || What.Message.ends_with(suffixOf(*Rule)));
    if (Rule)
      What.Message.resize(What.Message.size() - suffixOf(*Rule).size());
    Findings.push_back({What, Level >= DiagnosticsEngine::Error, Rule, Input});
  }
  Finding &Current = Findings.back();
  Current.Text += std::exchange(Printed, {});
  // Clang's own fix-its are guesses.
  if (!Current.Rule)
    return;
  for (const FixItHint &Hint : Info.getFixItHints()) {
    const SourceManager &Sources = Info.getSourceManager();
    CharSourceRange Range =
        Lexer::makeFileCharRange(Hint.RemoveRange, Sources, Dialect);
    if (Range.isInvalid())
      continue;
    auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
    Current.Fix.push_back({pathOf(Sources, File), Offset,
                           Lexer::getSourceText(Range, Sources, Dialect).str(),
                           Hint.CodeToInsert});
  }
}

} // namespace offloadcc
