#include "offloadcc/Migrate/Draft.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc {
namespace {

/// The lines around each change in a diff.
constexpr size_t Context = 3;

/// Each keeps its line end.
std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

struct DiffLine {
  /// A blank, `-` or `+`.
  char Sign;
  StringRef Text;
};

std::string hunksOf(ArrayRef<DiffLine> Lines) {
  auto IsChange = [](const DiffLine &Line) { return Line.Sign != ' '; };
  auto IsNearChange = [&](size_t Index) {
    size_t First = Index - std::min(Index, Context);
    return any_of(Lines.take_front(Index + Context + 1).drop_front(First),
                  IsChange);
  };
  std::string Hunks;
  size_t Old = 0, New = 0;
  for (size_t Index = 0; Index < Lines.size();) {
    size_t OldCount = 0, NewCount = 0;
    std::string Body;
    for (; Index < Lines.size() && IsNearChange(Index); ++Index) {
      auto [Sign, Text] = Lines[Index];
      OldCount += Sign != '+';
      NewCount += Sign != '-';
      Body += Sign + Text.str();
      if (!Text.ends_with("\n"))
        Body += "\n\\ No newline at end of file\n";
    }
    if (Body.empty()) {
      OldCount = NewCount = 1;
      ++Index;
    } else {
      Hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", Old + (OldCount > 0),
                           OldCount, New + (NewCount > 0), NewCount, Body);
    }
    Old += OldCount;
    New += NewCount;
  }
  return Hunks;
}

} // namespace

Error Draft::load(const std::string &File) {
  if (Texts.contains(File))
    return Error::success();
  auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer)
    return createFileError(File, Buffer.getError());
  Texts[File] = Originals[File] = (*Buffer)->getBuffer();
  return Error::success();
}

Error Draft::apply(std::vector<TextEdit> Edits) {
  std::ranges::sort(Edits);
  Edits.erase(llvm::unique(Edits), Edits.end());
  std::map<std::string, std::vector<TextEdit>> ByFile;
  for (TextEdit &Edit : Edits) {
    const auto &[File, Offset] = Edit.Where;
    if (Error Failure = load(File))
      return Failure;
    std::vector<TextEdit> &Earlier = ByFile[File];
    if (Offset + Edit.Length > Texts[File].size() ||
        (!Earlier.empty() &&
         Earlier.back().Where.Offset + Earlier.back().Length > Offset))
      return createStringError("'" + File +
                               "' has changed, or two edits of it clash");
    Earlier.push_back(std::move(Edit));
  }
  for (auto &[File, Sorted] : ByFile) {
    StringRef Old = Texts[File];
    std::string New;
    size_t Done = 0;
    for (const TextEdit &Edit : Sorted) {
      New += Old.slice(Done, Edit.Where.Offset).str() + Edit.Text;
      Done = Edit.Where.Offset + Edit.Length;
    }
    Texts[File] = New + Old.substr(Done).str();
    History[File].push_back(std::move(Sorted));
  }
  return Error::success();
}

unsigned Draft::originalOffset(const FilePlace &Place) const {
  auto Found = History.find(Place.File);
  if (Found == History.end())
    return Place.Offset;
  long Offset = Place.Offset;
  for (const std::vector<TextEdit> &Round : reverse(Found->second))
    for (const TextEdit &Edit : Round) {
      long Begin = Edit.Where.Offset, Added = Edit.Text.size();
      if (Offset < Begin + Added) {
        Offset = std::min(Offset, Begin);
        break;
      }
      Offset += Edit.Length - Added;
    }
  return Offset;
}

/// The edits say which old line each new one may be, so nothing is searched.
std::string Draft::unifiedDiff(const std::string &File, StringRef Name) const {
  StringRef Old = original(File), New = Texts.at(File);
  if (Old == New)
    return "";
  std::vector<StringRef> OldLines = linesOf(Old);
  std::vector<DiffLine> Lines, Added;
  auto Next = OldLines.begin();
  auto FlushUpTo = [&](auto Stop) {
    for (; Next != Stop; ++Next)
      Lines.push_back({'-', *Next});
    append_range(Lines, std::exchange(Added, {}));
  };
  for (StringRef Line : linesOf(New)) {
    const char *Was =
        Old.begin() +
        originalOffset(
            {File, static_cast<unsigned>(Line.end() - New.begin()) - 1});
    auto Same = std::partition_point(Next, OldLines.end(), [&](StringRef Each) {
      return Each.end() <= Was;
    });
    if (Same == OldLines.end() || Same->end() != Was + 1 || *Same != Line) {
      Added.push_back({'+', Line});
      continue;
    }
    FlushUpTo(Same);
    Lines.push_back({' ', *Next++});
  }
  FlushUpTo(OldLines.end());
  // The tab tells `patch` where a name with blanks ends.
  return fmt::format("--- {0}{1}\n+++ {0}{1}\n{2}", Name.str(),
                     Name.contains(' ') ? "\t" : "", hunksOf(Lines));
}

} // namespace offloadcc
