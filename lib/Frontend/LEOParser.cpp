// The clauses of `offload`, `offload_transfer` and `offload_wait`.
#include "PragmaParser.h"
#include "llvm/ADT/StringSwitch.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc {
namespace {

using CK = ClauseKind;

DataRef parenthesizedRef(PragmaParser &In) {
  In.expect(tok::l_paren);
  DataRef Ref = In.dataRef();
  In.expect(tok::r_paren);
  return Ref;
}

std::vector<DataRef> startAndLength(PragmaParser &In) {
  In.expect(tok::l_paren);
  DataRef Start = In.dataRef();
  In.expect(tok::colon);
  DataRef Length = In.dataRef();
  In.expect(tok::r_paren);
  return {Start, Length};
}

void modifier(PragmaParser &In, Modifiers &With) {
  if (In.accept("length"))
    With.Length = In.parenthesized();
  else if (In.accept("alloc_if"))
    With.AllocIf = parenthesizedRef(In);
  else if (In.accept("free_if"))
    With.FreeIf = parenthesizedRef(In);
  else if (In.accept("align"))
    With.Align = parenthesizedRef(In);
  else if (In.accept("into"))
    With.Into = parenthesizedRef(In);
  else if (In.accept("alloc"))
    With.Alloc = parenthesizedRef(In);
  else if (In.accept("extent"))
    With.Extent = startAndLength(In);
  else if (In.accept("into_extent"))
    With.IntoExtent = startAndLength(In);
  else if (In.accept("alloc_extent"))
    With.AllocExtent = startAndLength(In);
  else if (In.accept("targetptr"))
    With.TargetPtr = true;
  else if (In.accept("preallocated"))
    With.Preallocated = true;
  else
    In.fail("expected a modifier, such as 'length(n)' or 'alloc_if(1)'");
}

void dataArguments(PragmaParser &In, Clause &Parsed) {
  Parsed.Refs = In.dataRefList();
  if (In.accept(tok::colon))
    while (!In.atEnd() && !In.at(tok::r_paren))
      if (!In.accept(tok::comma) && !In.accept(tok::colon))
        modifier(In, Parsed.With);
  if (Parsed.With.Extent.empty() &&
      !(Parsed.With.IntoExtent.empty() && Parsed.With.AllocExtent.empty()))
    In.fail(Parsed.Range, "'into_extent' and 'alloc_extent' need 'extent'");
  if (!Parsed.With.Into)
    return;
  if (Parsed.Kind != CK::CopyIn && Parsed.Kind != CK::CopyOut)
    In.fail(Parsed.With.Into->Range, "'into' is for 'in' and 'out' only");
  else if (Parsed.Refs.size() > 1)
    In.fail(Parsed.Refs[1].Range, "a clause with 'into' names one variable");
}

void targetArguments(PragmaParser &In, Clause &Parsed) {
  if (!In.accept("mic") && !In.accept("MIC"))
    In.fail("expected 'mic'");
  if (In.accept(tok::colon))
    Parsed.Arguments = {In.expression()};
}

void clause(PragmaParser &In, Directive &Result) {
  SourceLocation Where = In.location();
  // Intel's own example of offload_wait leaves out the word.
  std::string Name =
      Result.Kind == DirectiveKind::OffloadWait && In.at(tok::l_paren)
          ? "wait"
          : In.take();
  auto Kind = llvm::StringSwitch<std::optional<CK>>(Name)
                  .Case("in", CK::CopyIn)
                  .Case("out", CK::CopyOut)
                  .Case("inout", CK::Copy)
                  .Case("nocopy", CK::NoCopy)
                  .Case("target", CK::Target)
                  .Case("if", CK::If)
                  .Case("mandatory", CK::Mandatory)
                  .Case("optional", CK::Optional)
                  .Case("status", CK::Status)
                  .Case("signal", CK::Signal)
                  .Case("wait", CK::Wait)
                  .Case("stream", CK::Stream)
                  .Default(std::nullopt);
  if (!Kind)
    return In.fail(Where, fmt::format("unknown offload clause '{}'", Name));
  Clause Parsed{*Kind, Name, Where};
  if (Parsed.mapsData() && Result.Kind == DirectiveKind::OffloadWait)
    return In.fail(Where, "'offload_wait' moves no data; use "
                          "'offload_transfer' with 'wait'");
  if (Parsed.mapsData() || Kind == CK::Target || Kind == CK::Wait) {
    In.expect(tok::l_paren);
    if (Kind == CK::Target)
      targetArguments(In, Parsed);
    else if (Kind == CK::Wait)
      Parsed.Arguments = In.expressionList();
    else
      dataArguments(In, Parsed);
    In.expect(tok::r_paren);
  } else if (Kind != CK::Mandatory && Kind != CK::Optional) {
    Parsed.Arguments = {In.parenthesized()};
  }
  Parsed.Range.setEnd(In.previousLocation());
  Result.Clauses.push_back(std::move(Parsed));
}

} // namespace

void parseLEO(PragmaParser &Parser, Directive &Result) {
  Result.Kind = llvm::StringSwitch<DirectiveKind>(Result.Name)
                    .Case("offload", DirectiveKind::Offload)
                    .Case("offload_transfer", DirectiveKind::OffloadTransfer)
                    .Default(DirectiveKind::OffloadWait);
  while (!Parser.atEnd())
    if (!Parser.accept(tok::comma))
      clause(Parser, Result);
  if (!Result.has(CK::Target) && !Result.has(CK::Stream))
    Parser.fail(Result.Location,
                fmt::format("'{}' needs 'target(mic)'", Result.Name));
  if (Result.has(CK::Mandatory) && Result.has(CK::Optional))
    Parser.fail(Result.find(CK::Optional)->Range,
                "'mandatory' and 'optional' exclude each other");
}

} // namespace offloadcc
