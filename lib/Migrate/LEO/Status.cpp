// LEO's `status` clause, and the types and macros that go with it.
#include "Helpers.h"
#include "Steps.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

constexpr llvm::StringLiteral Definitions = R"(typedef enum device_result {
  DEVICE_RESULT_SUCCESS,
  DEVICE_RESULT_DISABLED,
  DEVICE_RESULT_UNAVAILABLE,
  /* OpenMP stops the program instead of giving one of these. */
  DEVICE_RESULT_OUT_OF_MEMORY,
  DEVICE_RESULT_PROCESS_DIED,
  DEVICE_RESULT_ERROR
} device_result;

typedef struct device_status {
  device_result result;
  int device_number;
  size_t data_sent, data_received;
} device_status;

#define DEVICE_STATUS_INIT(status) ((status).result = DEVICE_RESULT_DISABLED)
#define DEVICE_STATUS_INITIALIZER {DEVICE_RESULT_DISABLED, -1, 0, 0}

static inline int device_is_available(device_status *status, int device) {
  int found = omp_get_num_devices() > 0;
  status->result = found ? DEVICE_RESULT_SUCCESS : DEVICE_RESULT_UNAVAILABLE;
  status->device_number = found ? device : -1;
  status->data_sent = status->data_received = 0;
  return found;
})";

constexpr std::pair<StringRef, StringRef> Names[] = {
    {"_Offload_status", "device_status"},
    {"_Offload_result", "device_result"},
    {"OFFLOAD_STATUS_INIT", "DEVICE_STATUS_INIT"},
    {"OFFLOAD_STATUS_INITIALIZER", "DEVICE_STATUS_INITIALIZER"},
    {"OFFLOAD_SUCCESS", "DEVICE_RESULT_SUCCESS"},
    {"OFFLOAD_DISABLED", "DEVICE_RESULT_DISABLED"},
    {"OFFLOAD_UNAVAILABLE", "DEVICE_RESULT_UNAVAILABLE"},
    {"OFFLOAD_OUT_OF_MEMORY", "DEVICE_RESULT_OUT_OF_MEMORY"},
    {"OFFLOAD_PROCESS_DIED", "DEVICE_RESULT_PROCESS_DIED"},
    {"OFFLOAD_ERROR", "DEVICE_RESULT_ERROR"}};

/// An expression for the bytes that the directive sends, or else fetches.
std::string trafficOf(Steps &S, bool Sends) {
  std::vector<std::string> Terms;
  for (const Listing &Item : listingsOf(S.D)) {
    if (Sends ? !Item.By->copiesIn() : !Item.By->copiesOut())
      continue;
    S.Bounds.clear();
    Section Part = S.sectionOfItem(Item, *Item.Ref);
    llvm::append_range(S.Repeated, S.Bounds);
    if (!Part.isContiguous() || !Item.By->With.Extent.empty())
      S.Out.decline(fmt::format("the program reads how many bytes moved, and "
                                "'{}' has gaps",
                                Item.Ref->Text),
                    "do without 'data_sent' and 'data_received'");
    Terms.push_back(bytesOf(Part.Base, Part.str()).Bytes);
  }
  if (S.K)
    for (const ImplicitItem &Item : S.K->Items)
      if (!Item.Member && (Sends ? Item.In : Item.Out))
        Terms.push_back(isa_and_nonnull<CXXThisExpr>(Item.Expression)
                            ? "sizeof *this"
                            : "sizeof " +
                                  (Item.Expression
                                       ? S.Out.operand(Item.Expression)
                                       : Item.Variable->getNameAsString()));
  return Terms.empty() ? "0" : llvm::join(Terms, " + ");
}

} // namespace

void translateStatusNames(Unit &U) {
  const IdentifierInfo *Ours =
      U.P.Tokens.PP.getIdentifierInfo("OFFLOAD_STATUS_INITIALIZER");
  const MacroInfo *Macro = U.P.Tokens.PP.getMacroInfo(Ours);
  if (!Macro || !U.isOurs(Macro->getDefinitionLoc()))
    return;
  for (const RawFile *File : U.Files.all())
    for (const RawToken &Word : File->Tokens) {
      if (Word.Text == "data_sent" || Word.Text == "data_received")
        U.learn(Fact::ReadsTraffic);
      const auto *Row = std::ranges::find(
          Names, Word.Text, &std::pair<StringRef, StringRef>::first);
      if (Row == std::end(Names) || File->isDisabled(Word.Offset) ||
          U.Files.isSkipped(*File, Word.Offset))
        continue;
      Change Made;
      Made.Edits = {File->replace(Word.Offset, Word.end(), Row->second.str())};
      requireHelper(U, *File, "device_status", Definitions, Made);
      U.commit({File->Path, Word.Offset}, Made);
    }
}

void addStatus(Steps &S, Replacement &New) {
  const Expr *Status = S.D.argument(ClauseKind::Status);
  if (!Status)
    return;
  S.Out.addHelper("device_status", Definitions);
  std::string Name = S.Out.operand(Status),
              Arguments = fmt::format("&{}, {}", Name,
                                      S.DeviceNumber.empty()
                                          ? "omp_get_default_device()"
                                          : S.DeviceNumber),
              Start = "device_is_available(" + Arguments + ')';
  Lines Opening;
  // OpenMP runs a region on the host where there is no device, and a program
  // that asks for the status does that itself.
  if (S.D.has(ClauseKind::Optional) ||
      (!S.D.has(ClauseKind::Mandatory) &&
       S.P.Opts.Offload == OffloadMode::Optional) ||
      (New.Before.empty() && New.Own.empty())) {
    Opening.emplace_back(callOnDevice("device_is_available", '&' + Name, S.Test,
                                      S.DeviceNumber));
  } else {
    Opening.emplace_back(fmt::format(
        "if ({}{}) {{", S.Test.empty() ? "" : "!(" + S.Test + ") || ", Start));
    New.After.emplace_back("}");
  }
  if (S.U.knows(Fact::ReadsTraffic)) {
    S.Repeated.push_back(Status);
    Opening.emplace_back(fmt::format(
        "if ({}) {{",
        Rewrite::both(S.Test, Name + ".result == DEVICE_RESULT_SUCCESS")));
    Opening.emplace_back(
        fmt::format("{}.data_sent = {};", Name, trafficOf(S, true)));
    Opening.emplace_back(
        fmt::format("{}.data_received = {};", Name, trafficOf(S, false)));
    Opening.emplace_back("}");
  }
  New.Before.insert(New.Before.begin(), Opening.begin(), Opening.end());
}

} // namespace offloadcc::migrate
