#include "LinkLine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

struct Library {
  StringRef Name;
  bool IsStatic;
};

std::string findLibrary(const LinkLine &Line, Library Wanted) {
  if (Wanted.Name.consume_front(":"))
    return Line.find(Wanted.Name);
  for (const std::string &Folder : Line.SearchFolders) {
    std::string Stem = Folder + "/lib" + Wanted.Name.str();
    if (!Wanted.IsStatic && sys::fs::exists(Stem + ".so"))
      return Stem + ".so";
    if (sys::fs::exists(Stem + ".a"))
      return Stem + ".a";
  }
  return "";
}

void addInput(LinkLine &Line, StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  if (Name.ends_with(".a"))
    Line.Archives.push_back(Path.str());
  else if (Name.ends_with(".so") || Name.contains(".so."))
    Line.SharedLibraries.push_back(Path.str());
  else if (!Name.empty())
    Line.Objects.push_back(Path.str());
}

} // namespace

LinkLine::LinkLine(ArrayRef<const char *> Args)
    : Words(Args.begin(), Args.end()) {
  std::vector<Library> Libraries;
  bool PrefersStatic = false, IsStatic = false, IsDynamic = false;
  for (size_t I = 0; I < Args.size(); ++I) {
    StringRef Word = Args[I];
    auto Value = [&] {
      return Word.empty() && I + 1 < Args.size() ? StringRef(Args[++I]) : Word;
    };
    if (!Word.consume_front("-")) {
      addInput(*this, Word);
      continue;
    }
    // Long options may have one dash or two.
    bool IsLong = Word.consume_front("-");
    if (is_contained({"dynamic-linker", "plugin", "rpath", "rpath-link",
                      "soname", "h", "Map", "T", "version-script", "z"},
                     Word)) {
      IsDynamic |= Word == "dynamic-linker";
      ++I;
    } else if (is_contained({"shared", "Bshareable"}, Word)) {
      IsDynamic = ExportsSymbols = true;
    } else if (is_contained({"export-dynamic", "E"}, Word)) {
      ExportsSymbols = true;
    } else if (is_contained({"r", "relocatable"}, Word)) {
      IsPartial = true;
    } else if (is_contained({"static", "Bstatic", "Bdynamic"}, Word)) {
      PrefersStatic = Word != "Bdynamic";
      IsStatic |= Word == "static";
    } else if (Word == "wrap" || Word.starts_with("wrap=")) {
      Word = Word.split('=').second;
      Wrapped.push_back(Value().str());
    } else if (Word == "sysroot" || Word.starts_with("sysroot=")) {
      Word = Word.split('=').second;
      Sysroot = Value();
    } else if (Word == "m" && I + 1 < Args.size()) {
      CanUseRuntime = StringRef(Args[++I]) == "elf_x86_64";
    } else if (Word == "o" && I + 1 < Args.size()) {
      Output = Args[++I];
    } else if (!IsLong && Word.consume_front("L")) {
      SearchFolders.push_back(Value().str());
    } else if (!IsLong && Word.consume_front("l")) {
      Libraries.push_back({Value(), PrefersStatic});
    }
  }
  CanUseRuntime &= IsDynamic || !IsStatic;
  for (Library Wanted : Libraries)
    addInput(*this, findLibrary(*this, Wanted));
}

std::vector<std::string> LinkLine::with(ArrayRef<std::string> Objects,
                                        ArrayRef<std::string> Libraries) const {
  auto StartFile = find_if(Words, [](StringRef Word) {
    return sys::path::filename(Word).starts_with("crtbegin");
  });
  auto Inputs = StartFile == Words.end() ? Words.begin() : StartFile + 1;
  // The end files close sections such as .eh_frame, so objects go before them.
  auto EndFile = std::find_if(Inputs, Words.end(), [](StringRef Word) {
    return sys::path::filename(Word).starts_with("crtend");
  });
  std::vector<std::string> All(Words.begin(), Inputs);
  append_range(All, Objects);
  All.insert(All.end(), Inputs, EndFile);
  append_range(All, Libraries);
  All.insert(All.end(), EndFile, Words.end());
  return All;
}

void LinkLine::replaceLibrary(StringRef Name, const std::string &Path) {
  std::string Flag = "-l" + Name.str(), File = "lib" + Name.str() + ".so";
  for (std::string &Word : concat<std::string>(Words, SharedLibraries))
    if (Word == Flag || sys::path::filename(Word).starts_with(File))
      Word = Path;
}

std::string LinkLine::find(StringRef Name) const {
  for (const std::string &Folder : SearchFolders)
    if (std::string Path = Folder + "/" + Name.str(); sys::fs::exists(Path))
      return Path;
  return "";
}

} // namespace offloadcc::driver
