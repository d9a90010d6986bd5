#include "offloadcc/Directive/Diagnostics.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using Level = DiagnosticsEngine::Level;

/// Whether \p Lines has `Marker(..., Name, ...)`, with `*` as a wildcard.
bool listsName(StringRef Lines, StringRef Marker, StringRef Name) {
  while (Lines.contains(Marker)) {
    Lines = Lines.split(Marker).second;
    for (StringRef Listed : llvm::split(Lines.split(')').first, ','))
      if (Listed = Listed.trim();
          Listed.consume_back("*") ? Name.starts_with(Listed) : Name == Listed)
        return true;
  }
  return false;
}

/// The line that holds \p Offset, with those that backslashes join to it.
StringRef logicalLine(StringRef Text, size_t Offset) {
  auto IsContinued = [&](size_t Newline) {
    return Text.take_front(Newline).rtrim('\r').ends_with("\\");
  };
  size_t Begin = Text.rfind('\n', Offset), End = Text.find('\n', Offset);
  while (Begin != StringRef::npos && IsContinued(Begin))
    Begin = Text.rfind('\n', Begin);
  while (End != StringRef::npos && IsContinued(End))
    End = Text.find('\n', End + 1);
  return Text.slice(Begin + 1, End);
}

/// Reads the comments that clang-tidy's users know, where a macro is used and
/// where it is defined.
bool isSilenced(const SourceManager &Sources, SourceLocation Where,
                StringRef Name) {
  if (Where.isInvalid())
    return false;
  for (auto [File, Offset] : {Sources.getDecomposedExpansionLoc(Where),
                              Sources.getDecomposedSpellingLoc(Where)}) {
    StringRef Text = Sources.getBufferData(File);
    StringRef Line = logicalLine(Text, Offset);
    size_t Start = Line.data() - Text.data();
    if (listsName(Line, "NOLINT(", Name) ||
        (Start > 0 &&
         listsName(logicalLine(Text, Start - 1), "NOLINTNEXTLINE(", Name)))
      return true;
  }
  return false;
}

} // namespace

Level Diagnostics::severity(Warning Kind) const {
  Severity Chosen =
      severityOf(Kind, Opts.Warnings, Engine.getWarningsAsErrors());
  if (Chosen == Severity::Error)
    return Level::Error;
  return Chosen == Severity::Ignored || Engine.getIgnoreAllWarnings()
             ? Level::Ignored
             : Level::Warning;
}

void Diagnostics::report(Level Severity, SourceRange Where,
                         const std::string &Message, unsigned Id) {
  LastShown = Severity != Level::Ignored &&
              Said.emplace(Where.getBegin(), Message).second;
  if (!LastShown)
    return;
  Failed |= Severity == Level::Error;
  Errors += Severity == Level::Error;
  // severity() has already weighed -Werror against -Wno-error=.
  bool AsErrors = Engine.getWarningsAsErrors();
  Engine.setWarningsAsErrors(false);
  Engine.Report(Where.getBegin(), Id) << Message << Where;
  Engine.setWarningsAsErrors(AsErrors);
}

void Diagnostics::error(SourceRange Where, const std::string &Message) {
  report(Level::Error, Where, Message,
         Engine.getCustomDiagID(Level::Error, "%0"));
}

void Diagnostics::warn(Warning Kind, SourceRange Where,
                       const std::string &Message) {
  bool Silenced =
      isSilenced(Engine.getSourceManager(), Where.getBegin(), nameOf(Kind));
  Level Chosen = Silenced ? Level::Ignored : severity(Kind);
  report(Chosen, Where, Message,
         diagnosticId(Engine, Kind, Chosen == Level::Error));
}

void Diagnostics::note(SourceRange Where, const std::string &Message,
                       const FixItHint &Fix) {
  if (LastShown)
    Engine.Report(Where.getBegin(), Engine.getCustomDiagID(Level::Note, "%0"))
        << Message << Fix;
}

void Diagnostics::inform(StringRef Function, SourceLocation Where,
                         const std::string &Message) {
  if (Opts.Info && Said.emplace(Where, Message).second)
    Informed[Function.str()].emplace(
        Engine.getSourceManager().getPresumedLineNumber(Where), Message);
}

void Diagnostics::printInformation(llvm::raw_ostream &Out) const {
  auto Functions = llvm::to_vector(Informed);
  llvm::sort(Functions, [](const auto &A, const auto &B) {
    return *A.second.begin() < *B.second.begin();
  });
  for (const auto &[Function, Messages] : Functions) {
    Out << Function << ":\n";
    for (const auto &[Line, Message] : Messages)
      Out << fmt::format("{:7}, {}\n", Line, Message);
  }
}

} // namespace offloadcc
