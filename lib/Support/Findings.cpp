#include "offloadcc/Support/Findings.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace clang;
namespace json = llvm::json;

namespace offloadcc::driver {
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

Remark describe(const Diagnostic &Info) {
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

std::string asJsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Object artifactOf(StringRef Path) {
  SmallString<256> Here;
  std::ignore = llvm::sys::fs::real_path(".", Here);
  std::string Uri =
      Path.consume_front(std::string(Here) + "/") ? "" : "file://";
  for (char Byte : Path)
    if (llvm::isAlnum(Byte) || StringRef("/-._~").contains(Byte))
      Uri += Byte;
    else
      Uri += "%" + llvm::toHex(StringRef(&Byte, 1));
  return json::Object{{"uri", Uri}};
}

json::Object locationOf(const Remark &At) {
  if (At.File.empty())
    return {};
  return json::Object{
      {"physicalLocation",
       json::Object{{"artifactLocation", artifactOf(At.File)},
                    {"region", json::Object{{"startLine", At.Line},
                                            {"startColumn", At.Column}}}}}};
}

json::Object textOf(StringRef Text) {
  return json::Object{{"text", asJsonText(Text)}};
}

json::Object resultOf(const Finding &One, StringRef Rule) {
  json::Object Result{{"ruleId", Rule.str()},
                      {"level", One.IsError ? "error" : "warning"},
                      {"message", textOf(One.What.Message)}};
  // A message about the whole file, such as "too many errors", has no place.
  Remark Place = One.What.File.empty() ? Remark{One.Input, 1, 1, ""} : One.What;
  if (!Place.File.empty())
    Result["locations"] = json::Array{locationOf(Place)};
  json::Array Related, Changes;
  for (const Remark &Note : One.Notes) {
    json::Object Other = locationOf(Note);
    Other["id"] = Related.size();
    Other["message"] = textOf(Note.Message);
    Related.push_back(std::move(Other));
  }
  Result["relatedLocations"] = std::move(Related);
  for (const Edit &Change : One.Fix)
    Changes.push_back(json::Object{
        {"artifactLocation", artifactOf(Change.File)},
        {"replacements",
         json::Array{json::Object{
             {"deletedRegion", json::Object{{"byteOffset", Change.Offset},
                                            {"byteLength", Change.Old.size()}}},
             {"insertedContent", textOf(Change.New)}}}}});
  if (!Changes.empty())
    Result["fixes"] =
        json::Array{json::Object{{"artifactChanges", std::move(Changes)}}};
  return Result;
}

llvm::Error rewrite(const std::string &Path, const std::set<Edit> &Edits) {
  auto Source = llvm::MemoryBuffer::getFile(Path);
  llvm::ErrorOr<llvm::sys::fs::perms> Mode =
      llvm::sys::fs::getPermissions(Path);
  if (!Source || !Mode)
    return llvm::createFileError(Path,
                                 Source ? Mode.getError() : Source.getError());
  if (!(*Mode & llvm::sys::fs::all_write))
    return llvm::createStringError("'" + Path +
                                   "' is read-only, and was not fixed");
  StringRef Old = (*Source)->getBuffer();
  std::string New;
  size_t Done = 0;
  for (const Edit &Change : Edits) {
    if (Change.Offset < Done || Change.Offset > Old.size() ||
        !Old.substr(Change.Offset).starts_with(Change.Old))
      return llvm::createStringError(
          "'" + Path + "' was not fixed: it has changed, or two fixes clash");
    New += Old.slice(Done, Change.Offset).str() + Change.New;
    Done = Change.Offset + Change.Old.size();
  }
  New += Old.substr(Done);
  if (llvm::Error Failure = writeFile(Path, New))
    return Failure;
  return llvm::errorCodeToError(llvm::sys::fs::setPermissions(Path, *Mode));
}

} // namespace

FindingCollector::FindingCollector(DiagnosticOptions &Style, StringRef Input)
    : Input(realPath(Input)), Printer(Stream, Style) {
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
  Remark What = describe(Info);
  if (Level == DiagnosticsEngine::Note && !Findings.empty()) {
    Findings.back().Notes.push_back(What);
  } else {
    auto [Message, Switch] = StringRef(What.Message).rsplit(" [-Woffload-");
    std::string Rule =
        Switch.consume_back("]") ? "offload-" + Switch.str() : "";
    if (!Rule.empty())
      What.Message = Message.str();
    Findings.push_back({What, Level >= DiagnosticsEngine::Error, Rule, Input});
  }
  Finding &Current = Findings.back();
  Current.Text += std::exchange(Printed, {});
  // Clang's own fix-its are guesses.
  if (Current.Rule.empty())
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

std::string toSarif(llvm::ArrayRef<Finding> Findings, bool IsComplete) {
  json::Array Results, Rules;
  std::set<std::string> Listed;
  for (const Finding &One : Findings) {
    std::string Rule = One.Rule.empty() ? "compiler" : One.Rule;
    if (Listed.insert(Rule).second)
      Rules.push_back(json::Object{{"id", Rule}});
    Results.push_back(resultOf(One, Rule));
  }
  json::Object Tool{{"name", ProductName},
                    {"version", std::string(productVersion())},
                    {"rules", std::move(Rules)}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Tool)}}},
                   {"columnKind", "unicodeCodePoints"},
                   {"invocations", json::Array{json::Object{
                                       {"executionSuccessful", IsComplete}}}},
                   {"results", std::move(Results)}};
  json::Value Log = json::Object{
      {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                  "schemas/sarif-schema-2.1.0.json"},
      {"version", "2.1.0"},
      {"runs", json::Array{std::move(Run)}}};
  return llvm::formatv("{0:2}\n", Log);
}

llvm::Expected<unsigned> applyFixes(llvm::ArrayRef<Finding> Findings) {
  std::map<std::string, std::set<Edit>> ByFile;
  unsigned Fixed = 0;
  for (const Finding &One : Findings) {
    Fixed += !One.Fix.empty();
    for (const Edit &Change : One.Fix)
      ByFile[Change.File].insert(Change);
  }
  llvm::Error Failures = llvm::Error::success();
  for (const auto &[Path, Edits] : ByFile)
    Failures = llvm::joinErrors(std::move(Failures), rewrite(Path, Edits));
  if (Failures)
    return Failures;
  return Fixed;
}

} // namespace offloadcc::driver
