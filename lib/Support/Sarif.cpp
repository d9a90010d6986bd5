#include "offloadcc/Support/Sarif.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The top folder of the Git repository around \p Path, or empty. A submodule's
/// `.git` is a file, and counts only if no repository holds it.
StringRef repositoryOf(StringRef Path) {
  StringRef Found;
  for (; !Path.empty(); Path = sys::path::parent_path(Path)) {
    if (sys::fs::is_directory(Path + "/.git"))
      return Path;
    if (sys::fs::exists(Path + "/.git"))
      Found = Path;
  }
  return Found;
}

/// What the paths in a finding about \p Input are relative to. Ends in a slash.
std::string rootFor(StringRef Input) {
  SmallString<256> Here;
  std::ignore = sys::fs::real_path(".", Here);
  for (StringRef Root : {repositoryOf(Input), repositoryOf(Here)})
    if (!Root.empty())
      return Root.str() + "/";
  return Here.str().str() + "/";
}

json::Object textOf(StringRef Text) {
  return json::Object{
      {"text", json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text)}};
}

json::Object artifactOf(StringRef Path, StringRef Root) {
  std::string Uri = Path.consume_front(Root) ? "" : "file://";
  for (char Byte : Path)
    if (isAlnum(Byte) || StringRef("/-._~").contains(Byte))
      Uri += Byte;
    else
      Uri += "%" + toHex(StringRef(&Byte, 1));
  return json::Object{{"uri", Uri}};
}

json::Object locationOf(const PlacedMessage &At, StringRef Root) {
  return json::Object{
      {"physicalLocation",
       json::Object{{"artifactLocation", artifactOf(At.File, Root)},
                    {"region", json::Object{{"startLine", At.Line},
                                            {"startColumn", At.Column}}}}}};
}

StringRef idOf(std::optional<Warning> Rule) {
  return Rule ? nameOf(*Rule) : "compiler";
}

json::Object describeRule(std::optional<Warning> Rule) {
  StringRef Summary =
      Rule ? summaryOf(*Rule) : "The compiler rejects or questions the code";
  StringRef Help = Rule ? helpFor(*Rule) : "The message gives the cause.";
  bool IsError = !Rule || severityOf(*Rule, {}) == Severity::Error;
  return json::Object{
      {"id", idOf(Rule)},
      {"shortDescription", textOf(Summary)},
      {"fullDescription", textOf((Summary + ". " + Help).str())},
      {"help", textOf(Help)},
      {"defaultConfiguration",
       json::Object{{"level", IsError ? "error" : "warning"}}}};
}

json::Object changeOf(const Replacement &Change, StringRef Root) {
  return json::Object{
      {"artifactLocation", artifactOf(Change.File, Root)},
      {"replacements",
       json::Array{json::Object{
           {"deletedRegion", json::Object{{"byteOffset", Change.Offset},
                                          {"byteLength", Change.Old.size()}}},
           {"insertedContent", textOf(Change.New)}}}}};
}

/// GitHub refuses a log in which any result or note lacks a file. A message
/// with no place, such as "too many errors", is put at the top of its input.
json::Object resultOf(const Finding &One) {
  std::string Root = rootFor(One.Input);
  PlacedMessage Place =
      One.What.File.empty() ? PlacedMessage{One.Input, 1, 1, ""} : One.What;
  json::Array Related, Changes;
  for (const PlacedMessage &Note : One.Notes) {
    json::Object Other = locationOf(Note.File.empty() ? Place : Note, Root);
    Other["id"] = Related.size();
    Other["message"] = textOf(Note.Message);
    Related.push_back(std::move(Other));
  }
  json::Object Result{{"ruleId", idOf(One.Rule)},
                      {"level", One.IsError ? "error" : "warning"},
                      {"message", textOf(One.What.Message)},
                      {"locations", json::Array{locationOf(Place, Root)}},
                      {"relatedLocations", std::move(Related)}};
  for (const Replacement &Change : One.Fix)
    Changes.push_back(changeOf(Change, Root));
  if (!Changes.empty())
    Result["fixes"] =
        json::Array{json::Object{{"artifactChanges", std::move(Changes)}}};
  return Result;
}

} // namespace

std::string toSarif(ArrayRef<Finding> Findings, bool IsComplete) {
  json::Array Results, Rules;
  SetVector<StringRef> Listed;
  for (const Finding &One : Findings) {
    if (Listed.insert(idOf(One.Rule)))
      Rules.push_back(describeRule(One.Rule));
    Results.push_back(resultOf(One));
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
  return formatv("{0:2}\n", Log);
}

} // namespace offloadcc
