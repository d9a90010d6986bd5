#include "Diagnostics.h"
#include "llvm/Support/LineIterator.h"
#include <fmt/format.h>
#include <map>

using namespace llvm;

namespace offloadcc::fortran {

static std::string lineAt(const Place &At) {
  if (auto Bytes = MemoryBuffer::getFile(At.File))
    for (line_iterator Line(**Bytes, /*SkipBlanks=*/false); !Line.is_at_end();
         ++Line)
      if (Line.line_number() == At.Line)
        return Line->str();
  return "";
}

void Diagnostics::print(SourceMgr::DiagKind Kind, const Place &At,
                        const std::string &Text, const std::string &Remedy) {
  HasErrors |= Kind == SourceMgr::DK_Error;
  if (!Printed.insert(fmt::format("{}:{}:{}", At.File, At.Line, Text)).second)
    return;
  SourceMgr Sources;
  std::string Line = lineAt(At);
  int Column = std::clamp<int>(At.Column, 1, std::max<int>(Line.size(), 1)) - 1;
  SMDiagnostic(Sources, SMLoc(), At.File, At.Line, Column, Kind, Text, Line, {})
      .print(nullptr, errs());
  if (!Remedy.empty())
    SMDiagnostic(fmt::format("{}:{}:{}", At.File, At.Line, Column + 1),
                 SourceMgr::DK_Note, Remedy)
        .print(nullptr, errs());
}

void Diagnostics::error(const Place &At, const Twine &Text,
                        const Twine &Remedy) {
  print(SourceMgr::DK_Error, At, Text.str(), Remedy.str());
}

void Diagnostics::warn(Warning Kind, const Place &At, const Twine &Text,
                       const Twine &Remedy) {
  Severity Level = severityOf(Kind, Opts.Warnings, Opts.WarningsAreErrors);
  if (Level == Severity::Error ||
      (Level == Severity::Warning && !Opts.NoWarnings))
    print(Level == Severity::Error ? SourceMgr::DK_Error
                                   : SourceMgr::DK_Warning,
          At, Text.str() + suffixOf(Kind), Remedy.str());
}

void Diagnostics::inform(StringRef Procedure, unsigned Line,
                         const Twine &Text) {
  if (Opts.Info)
    Remarks.push_back({Procedure.str(), Line, Text.str()});
}

void Diagnostics::printInfo() {
  std::multimap<unsigned, Remark> ByLine;
  for (const Remark &Each : Remarks)
    ByLine.emplace(Each.Line, Each);
  StringRef Last;
  for (const auto &[Line, Each] : ByLine) {
    if (std::exchange(Last, Each.Procedure) != Each.Procedure)
      errs() << Each.Procedure << ":\n";
    errs() << fmt::format("{:7}, {}\n", Each.Line, Each.Text);
  }
}

} // namespace offloadcc::fortran
