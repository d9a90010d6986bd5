// Merges the changes that the parses of a program propose.
#include "RawFile.h"
#include "offloadcc/Migrate/Draft.h"
#include "llvm/ADT/STLExtras.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc {
namespace {

using Changes = std::map<FilePlace, Change>;
using migrate::RawFile;

/// Before the insertions of any change at the same place.
constexpr long PreambleOrder = -(1L << 62), ErrorOrder = -1;

void addClash(const FilePlace &Place, Change &Disputed) {
  Disputed.Obstacles.insert(
      {Place,
       "this needs different OpenMP in different files, macro expansions or "
       "configurations",
       "list all of its data in clauses, or give each use its own copy of it"});
}

Changes collect(ArrayRef<const Migration *> Parses) {
  Changes All;
  for (const Migration *Parse : Parses)
    for (const auto &[Place, Proposed] : Parse->Changes) {
      auto [Entry, IsNew] = All.try_emplace(Place, Proposed);
      Change &Known = Entry->second;
      if (IsNew)
        continue;
      Known.Obstacles.insert(Proposed.Obstacles.begin(),
                             Proposed.Obstacles.end());
      Known.Covers.insert(Proposed.Covers.begin(), Proposed.Covers.end());
      for (const auto &[File, Lines] : Proposed.Preambles)
        Known.Preambles[File].insert(Lines.begin(), Lines.end());
      // A configuration may reach further directives inside a region, or may
      // need a further line beside it, which the others would then get too.
      auto Missing = [](const Change &Some, const Change &Other) {
        return make_filter_range(Some.Edits, [&](const TextEdit &Edit) {
          return !is_contained(Other.Edits, Edit);
        });
      };
      auto IsInsertion = [](const TextEdit &Edit) { return !Edit.Length; };
      if (Known.Obstacles.empty() &&
          (any_of(Missing(Known, Proposed), IsInsertion) ||
           any_of(Missing(Proposed, Known), IsInsertion)))
        addClash(Place, Known);
      append_range(Known.Edits,
                   to_vector_of<TextEdit, 1>(Missing(Proposed, Known)));
    }
  return All;
}

void findClashes(Changes &All) {
  std::map<TextEdit, std::vector<Changes::value_type *>> Owners;
  for (auto &Entry : All)
    if (Entry.second.Obstacles.empty())
      for (const TextEdit &Edit : Entry.second.Edits)
        Owners[Edit].push_back(&Entry);
  auto Widest = Owners.end();
  auto EndOf = [](const TextEdit &Edit) {
    return FilePlace{Edit.Where.File, Edit.Where.Offset + Edit.Length};
  };
  for (auto Next = Owners.begin(); Next != Owners.end(); ++Next) {
    if (Widest != Owners.end() && Next->first.Where < EndOf(Widest->first))
      for (auto *Owner :
           concat<Changes::value_type *>(Widest->second, Next->second))
        addClash(Owner->first, Owner->second);
    if (Widest == Owners.end() || EndOf(Widest->first) < EndOf(Next->first))
      Widest = Next;
  }
}

/// Includes come first, and a blank line before each helper function.
TextEdit writePreamble(const RawFile &File, const std::set<std::string> &Parts,
                       ArrayRef<TextEdit> Others) {
  unsigned Offset = File.preambleEnd();
  for (const TextEdit &Edit : Others)
    if (Edit.Where.File == File.Path && Edit.Where.Offset < Offset &&
        Offset < Edit.Where.Offset + Edit.Length)
      Offset = Edit.Where.Offset;
  std::string Includes, Helpers, Text;
  for (const std::string &Part : Parts)
    if (Part.starts_with("#include"))
      Includes += Part + '\n';
    else
      Helpers += '\n' + Part + '\n';
  if (Offset != File.lineStart(Offset))
    Text = File.newline(Offset);
  for (char Letter : Includes + Helpers)
    Text += Letter == '\n' ? File.newline(Offset) : StringRef(&Letter, 1);
  return {{File.Path, Offset}, 0, PreambleOrder, Text};
}

} // namespace

Expected<MergedMigration> mergeMigrations(ArrayRef<const Migration *> Parses,
                                          Draft &Files) {
  Changes All = collect(Parses);
  findClashes(All);
  MergedMigration Result;
  std::set<FilePlace> Reached;
  std::map<std::string, std::set<std::string>> Preambles;
  for (const auto &[Place, Each] : All) {
    Reached.insert(Place);
    Reached.insert(Each.Covers.begin(), Each.Covers.end());
    Result.Obstacles.insert(Each.Obstacles.begin(), Each.Obstacles.end());
    if (!Each.Obstacles.empty())
      continue;
    Result.Translated += !Each.Edits.empty();
    append_range(Result.Edits, Each.Edits);
    Result.Notes.insert(Each.Notes.begin(), Each.Notes.end());
    for (const auto &[File, Lines] : Each.Preambles)
      Preambles[File].insert(Lines.begin(), Lines.end());
  }
  for (const Migration *Parse : Parses)
    for (const auto &[Place, Each] : Parse->Invalid)
      if (Reached.insert(Place).second) {
        append_range(Result.Edits, Each.Edits);
        Result.Notes.insert(Each.Notes.begin(), Each.Notes.end());
      }
  for (const Migration *Parse : Parses)
    for (const Remark &Missed : Parse->Unreached)
      if (Reached.insert(Missed.Where).second)
        Result.Obstacles.insert(Missed);

  for (const Remark &Each :
       concat<const Remark>(Result.Obstacles, Result.Notes))
    if (Error Failure = Files.load(Each.Where.File))
      return Failure;
  for (const auto &[File, Lines] : Preambles) {
    if (Error Failure = Files.load(File))
      return Failure;
    Result.Edits.push_back(writePreamble(RawFile(File, Files.texts().at(File)),
                                         Lines, Result.Edits));
  }
  return Result;
}

std::vector<TextEdit> markObstacles(const std::set<Remark> &Obstacles,
                                    const Draft &Files) {
  std::vector<TextEdit> Marks;
  std::optional<RawFile> File;
  for (const Remark &Each : Obstacles) {
    if (!File || File->Path != Each.Where.File)
      File.emplace(Each.Where.File, Files.texts().at(Each.Where.File));
    const migrate::RawDirective *Line = File->directiveAt(Each.Where.Offset);
    unsigned Offset = Line ? Line->begin() : Each.Where.Offset;
    // The end of a comment may come first on the line.
    if (!File->Text.slice(File->lineStart(Offset), Offset).contains("*/"))
      Offset = File->lineStart(Offset);
    std::string Message = Each.Reason + "; " + Each.Advice;
    std::ranges::replace(Message, '"', '\'');
    llvm::erase(Message, '\\');
    std::string Newline = File->newline(Offset).str();
    Marks.push_back({{File->Path, Offset},
                     0,
                     ErrorOrder,
                     fmt::format("{}#error \"not migrated: {}\"{}",
                                 File->startsLine(Offset) ? "" : Newline,
                                 Message, Newline)});
  }
  return Marks;
}

} // namespace offloadcc
