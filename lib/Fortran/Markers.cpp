#include "Markers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc::fortran {
namespace {

class Marker {
public:
  Marker(Locator Locate, Diagnostics &Diags) : Locate(Locate), Diags(Diags) {}

  MarkedSource run(StringRef Source);

private:
  void keep(StringRef Original) {
    Result.Text += Original;
    for (const char &Letter : Original)
      Result.Origins.push_back(&Letter);
  }
  void write(const Twine &Text) {
    Result.Text += Text.str();
    Result.Origins.resize(Result.Text.size(), Current.data());
  }
  void writeCall(StringRef Name, size_t Number) {
    write("call offloadcc_mark_" + Name + "(" + Twine(Number) + "_4)\n");
  }

  void mark(Directive Parsed);
  void markEnd(const Directive &End);
  void markRoutine(const Directive &Routine);
  const Directive *innermost() const {
    return Open.empty() ? nullptr : &Result.Directives[Open.back()];
  }

  static constexpr StringLiteral BlockStart = "block\nuse offloadcc_markers\n";

  Locator Locate;
  Diagnostics &Diags;
  MarkedSource Result;
  /// The directive's line.
  StringRef Current;
  /// The numbers of the constructs whose ends are to come.
  std::vector<size_t> Open;
  const Directive *LastCompute = nullptr;
};

void Marker::markEnd(const Directive &End) {
  const Directive *Start = innermost();
  if (Start && Start->Kind == End.Kind) {
    // In such a region, this ends a 'parallel loop' that is refused elsewhere.
    if (End.IsCombined && LastCompute != Start)
      return;
    write(BlockStart);
    writeCall("end", Open.back());
    write("end block\n");
    Open.pop_back();
    return;
  }
  // A loop ends by itself. nvfortran takes 'end parallel' after one too.
  if (End.isBlock() && !Diags.hasErrors() &&
      !(LastCompute && LastCompute->IsCombined &&
        LastCompute->Kind == End.Kind))
    Diags.error(End.At, "'end " + End.Name + "' matches no directive",
                Start ? "the '" + Start->Name + "' at line " +
                            Twine(Start->At.Line) + " is still open"
                      : Twine(""));
}

/// Only `gang` and `bind` change how a routine is called.
void Marker::markRoutine(const Directive &Routine) {
  const Clause *Bind = Routine.find(ClauseKind::Bind);
  bool IsGang = Routine.find(ClauseKind::Gang);
  if (!Routine.Subject.empty() && !Bind && !IsGang)
    return;
  write("!$acc routine");
  if (!Routine.Subject.empty()) {
    write("(");
    keep(Routine.Subject);
    write(")");
  }
  write(IsGang ? " gang" : " seq");
  if (Bind) {
    write(" bind(");
    keep(Bind->Operands.front().Text);
    write(")");
  }
  write("\n");
}

void Marker::mark(Directive Parsed) {
  if (Parsed.IsEnd)
    return markEnd(Parsed);
  size_t Number = Result.Directives.size();
  Parsed.Parent = innermost();
  const Directive &New = Result.Directives.emplace_back(std::move(Parsed));
  if (New.Kind == DirectiveKind::Routine)
    return markRoutine(New);
  if (New.Kind == DirectiveKind::Declare) {
    keep(Current);
    return write("\n");
  }
  // It is only a hint, and may stand between the loops of a nest.
  if (New.Kind == DirectiveKind::Cache)
    return;

  write(BlockStart);
  for (const Clause &Each : New.Clauses)
    for (const Operand &Value : Each.Operands) {
      if (Value.isCommonBlock())
        continue;
      writeCall("operand", Number);
      write("call offloadcc_mark_value(");
      keep(Value.Text);
      write(")\n");
    }
  writeCall("begin", Number);
  write("end block\n");
  if (New.isBlock())
    Open.push_back(Number);
  if (New.isCompute())
    LastCompute = &New;
}

MarkedSource Marker::run(StringRef Source) {
  while (!Source.empty()) {
    StringRef Line = Source.take_front(Source.split('\n').first.size() + 1);
    Source = Source.drop_front(Line.size());
    Current = Line.trim();
    StringRef Rest = Current;
    if (!Rest.consume_front_insensitive("!$acc"))
      keep(Line);
    else if (Rest.empty())
      continue;
    else if (std::optional<Directive> Parsed =
                 parseDirective(Rest, Locate, Diags))
      mark(std::move(*Parsed));
  }
  // After an error, the directives may only seem not to match.
  if (const Directive *Start = innermost(); Start && !Diags.hasErrors())
    Diags.error(Start->At, "this '" + Start->Name + "' has no end",
                "add '!$acc end " + Start->Name + "'");
  return std::move(Result);
}

} // namespace

MarkedSource markDirectives(StringRef Source, Locator Locate,
                            Diagnostics &Diags) {
  if (!Source.contains("!$acc"))
    return {};
  return Marker(Locate, Diags).run(Source);
}

void refuseIntelOffload(StringRef Source, StringRef Path, Locator Locate,
                        Diagnostics &Diags) {
  const std::string Offload =
      R"(\$[ \t]*(omp[ \t]*)?(end[ \t]*)?(offload|(attributes|options)[^!]*offload))";
  auto Refuse = [&](const Place &At) {
    Diags.error(At, "Intel's offload directives are not supported in Fortran",
                "write the region in OpenACC, or remove the directive to run "
                "it on the host");
  };
  Regex Kept("^ *!dir" + Offload, Regex::IgnoreCase);
  for (StringRef Line : split(Source, '\n'))
    if (Line.ltrim().starts_with("!") && Kept.match(Line))
      Refuse(Locate(Line.ltrim().data()));

  // flang takes the older prefix for a comment, so only the file has it.
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes || !(*Bytes)->getBuffer().contains_insensitive("dec$"))
    return;
  Regex Dropped("^([ \t]*!|[c*])dec" + Offload, Regex::IgnoreCase);
  int Conditionals = 0;
  for (line_iterator Line(**Bytes); !Line.is_at_end(); ++Line) {
    Place At{Path.str(), static_cast<unsigned>(Line.line_number()), 1};
    if (StringRef Rest = Line->ltrim(); Rest.consume_front("#"))
      Conditionals +=
          Rest.ltrim().starts_with("if") - Rest.ltrim().starts_with("endif");
    else if (Dropped.match(*Line) && !Conditionals)
      Refuse(At);
    else if (Dropped.match(*Line))
      Diags.warn(Warning::Dialect, At,
                 "Intel's offload directives are not supported in Fortran, so "
                 "if this one is compiled, its region runs on the host");
  }
}

} // namespace offloadcc::fortran
