#include "SecondParse.h"
#include "offloadcc/Icc/DeviceMacros.h"
#include "clang/Basic/Stack.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace offloadcc {

SecondParse::~SecondParse() { decide(Demand::Abandoned); }

void SecondParse::startEarly() {
  if (Thread.joinable() || State != Demand::Pending)
    return;
  Thread = llvm::thread(std::optional<unsigned>(DesiredStackSize), [this] {
    noteBottomOfStack();
    Passed = Parse();
  });
}

bool SecondParse::await() { return decide(Demand::Wanted) ? Passed : Parse(); }

bool SecondParse::decide(Demand Final) {
  State = Final;
  State.notify_one();
  if (!Thread.joinable())
    return false;
  Thread.join();
  return true;
}

void SecondParse::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                   const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (Level != DiagnosticsEngine::Note)
    Showing = Level >= DiagnosticsEngine::Error;
  if (!Showing)
    return;
  State.wait(Demand::Pending);
  if (!isAbandoned())
    Host.HandleDiagnostic(Level, Info);
}

/// The header that \p Name means in \p Includer, unless it is the system's.
static OptionalFileEntryRef
findUserHeader(StringRef Name, FileEntryRef Includer, const Preprocessor &PP) {
  auto In = [&](StringRef Folder) {
    return PP.getFileManager().getOptionalFileRef((Folder + "/" + Name).str());
  };
  if (OptionalFileEntryRef Beside = In(Includer.getDir().getName()))
    return Beside;
  for (const DirectoryLookup &Folder :
       PP.getHeaderSearchInfo().search_dir_range())
    if (!Folder.isSystemHeaderDirectory())
      if (OptionalFileEntryRef Found = In(Folder.getName()))
        return Found;
  return std::nullopt;
}

bool looksDeviceDependent(const Preprocessor &PP) {
  constexpr size_t MaxFiles = 64;
  SourceManager &Sources = PP.getSourceManager();
  llvm::SetVector<FileEntryRef> Files;
  if (OptionalFileEntryRef Main =
          Sources.getFileEntryRefForID(Sources.getMainFileID()))
    Files.insert(*Main);
  bool Tests = false, Offloads = false;
  for (size_t Next = 0; Next < std::min(Files.size(), MaxFiles); ++Next) {
    FileEntryRef File = Files[Next];
    if (!llvm::sys::fs::is_regular_file(File.getName()))
      continue;
    // Unlike the source manager, this reports nothing about a bad file.
    auto Buffer = llvm::MemoryBuffer::getFile(File.getName());
    StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
    Tests |= llvm::any_of(
        DeviceMacros, [&](StringRef Macro) { return Text.contains(Macro); });
    Offloads |= Text.contains("pragma offload") || Text.contains("(mic");
    if (Tests && Offloads)
      return true;
    while (!(Text = Text.split("#include").second).empty()) {
      StringRef Name = Text.ltrim(" \t\"<").take_until(
          [](char Letter) { return StringRef("\">\n").contains(Letter); });
      if (OptionalFileEntryRef Header = findUserHeader(Name, File, PP))
        Files.insert(*Header);
    }
  }
  return false;
}

} // namespace offloadcc
