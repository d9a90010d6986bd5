// Only the linker knows which archive members a program takes, and only the
// finished program shows what link-time optimisation kept. So we link, read the
// units in the output, build their images, and link again until the images are
// those of the units. Starting from the units of the named objects makes once
// enough for most programs.
#include "Link.h"
#include "LinkLine.h"
#include "LinkReport.h"
#include "offloadcc/Image/ElfFile.h"
#include "offloadcc/Image/Images.h"
#include "offloadcc/Image/Unit.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Installation.h"
#include "offloadcc/Support/Messages.h"
#include "offloadcc/Support/Warnings.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace offloadcc::driver {
namespace {

constexpr StringLiteral RuntimeName = "liboffloadcc.so";

/// Empty if \p Path is no regular file; the linker reports that.
std::unique_ptr<MemoryBuffer> readFile(const std::string &Path) {
  if (sys::fs::is_regular_file(Path))
    if (auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false))
      return std::move(*Bytes);
  return MemoryBuffer::getMemBuffer("");
}

/// A bare name, or a link to this command, stands for the linker on PATH.
std::string findLinker(StringRef Given) {
  if (sys::fs::equivalent(Given, commandPath()) ||
      sys::fs::equivalent(Given, installedFile("bin/offloadcc")))
    Given = sys::path::filename(Given);
  ErrorOr<std::string> Found = sys::findProgramByName(Given);
  return Found ? *Found : Given.str();
}

/// The shared libraries that `-qoffload-option` names, where they have been
/// built for this machine. An old build also names the card's, which are of no
/// use.
std::vector<std::string> deviceLibraries(const LinkOptions &Opts) {
  std::vector<std::string> Words;
  for (const std::string &Name : Opts.DeviceLibraries)
    for (const std::string &Folder : Opts.DeviceFolders) {
      SmallString<128> Path;
      if (sys::fs::real_path(Folder, Path))
        continue;
      std::string Library = (Path + "/lib" + Name + ".so").str();
      auto File =
          expectedToOptional(object::ObjectFile::createObjectFile(Library));
      if (!File || File->getBinary()->getArch() != Triple::x86_64)
        continue;
      append_values(Words, Library, "-rpath", Path.str().str());
      break;
    }
  return Words;
}

/// What regions may call without the host's link naming it.
std::vector<std::string> impliedLibraries(const LinkLine &Line,
                                          const LinkOptions &Opts) {
  std::vector<std::string> Paths = {libraryFolder() + "/" + RuntimeName.str(),
                                    libompPath(), Line.find("libm.so"),
                                    Line.find("libatomic.so")};
  if (Opts.ImpliesCxx)
    append_values(Paths, Line.find("libstdc++.so"), Line.find("libgcc_s.so"));
  erase_if(Paths, [](StringRef Path) { return !sys::fs::exists(Path); });
  append_range(Paths, deviceLibraries(Opts));
  return Paths;
}

HostSymbols readHostSymbols(ArrayRef<std::string> Objects) {
  HostSymbols Host;
  StringSet<> InUnits;
  for (const std::string &Path : Objects) {
    std::unique_ptr<MemoryBuffer> File = readFile(Path);
    bool HasUnit = !unitSection(File->getBuffer()).empty();
    std::vector<std::string> &Own = Host.OfObject.emplace_back();
    for (const auto &[Name, Given] : globalSymbols(File->getBuffer())) {
      if (HasUnit) {
        if (Given != Strength::Undefined)
          InUnits.insert(Name);
        continue;
      }
      Host.Used.insert(Name);
      Own.push_back(Name.str());
      if (Given != Strength::Undefined)
        Host.DefiningObject.try_emplace(Name, Host.OfObject.size() - 1);
      // Of two weak definitions, the first wins.
      bool IsFirstWeak = Given == Strength::Weak && !InUnits.contains(Name);
      if (Given != Strength::Undefined)
        Host.Defined[Name] = std::max(Host.Defined.lookup(Name),
                                      IsFirstWeak ? Strength::Zeroed : Given);
    }
    if (!HasUnit)
      Host.AddressTaken.insert_range(
          addressTakenSymbols(File->getBuffer()).keys());
  }
  return Host;
}

class Link {
public:
  Link(StringRef Linker, ArrayRef<const char *> Args,
       const CommandLine &Command)
      : Linker(findLinker(Linker)), Line(Args), Opts(Command.Link),
        Command(Command) {}

  bool run();
  const std::string &output() const { return Line.Output; }

private:
  std::string unitsOfNamedObjects() const;
  Error buildImagesOf(StringRef Section);
  bool findOverrides(StringRef Program);
  std::vector<std::string> arguments() const;
  bool runLinker(std::vector<std::string> Args);
  Error keepListings() const;
  Error strip(StringRef Program) const;

  std::string Linker;
  LinkLine Line;
  const LinkOptions &Opts;
  const CommandLine &Command;
  bool HasRun = false, UsesRuntime = false;
  /// The units whose images are in Registration, as their section's contents.
  std::string Units;
  ScratchFile Registration;
  Images Built;
  std::optional<HostSymbols> Host;
};

bool Link::run() {
  std::string Named = unitsOfNamedObjects();
  if (!Line.CanUseRuntime && !Line.IsPartial && !Named.empty()) {
    printError("offloaded code needs a dynamically linked x86-64 program; "
               "remove -static, or name single libraries after -Wl,-Bstatic");
    return false;
  }
  if (!Line.CanUseRuntime || Line.IsPartial)
    return runLinker(Line.Words);

  // If this fails, the linker or the next round says why.
  if (!Named.empty())
    consumeError(buildImagesOf(Named));
  while (runLinker(arguments())) {
    std::unique_ptr<MemoryBuffer> Linked = readFile(Line.Output);
    StringRef Program = Linked->getBuffer();
    StringRef Found = unitSection(Program);
    if (Found.size() > Units.size() || findOverrides(Program)) {
      if (!succeeded(buildImagesOf(Found)))
        return false;
    } else if (!UsesRuntime && needsLibrary(Program, RuntimeName)) {
      UsesRuntime = true;
      // A program that only calls routines needs an image to be given a GPU.
      if (Opts.Cuda && !succeeded(buildImagesOf("")))
        return false;
    } else {
      return Found.empty() ||
             (reportOnDeviceCode(Built, Program, Command) &&
              succeeded(keepListings()) && succeeded(strip(Program)));
    }
  }
  return false;
}

std::string Link::unitsOfNamedObjects() const {
  std::string Section;
  for (const std::string &Path : Line.Objects)
    Section += unitSection(readFile(Path)->getBuffer());
  return Section;
}

/// Only the output shows the definitions in archives and LTO objects. Returns
/// whether it has any that the images must give way to.
bool Link::findOverrides(StringRef Program) {
  if (Built.Replaceable.empty())
    return false;
  StringMap<Strength> Linked = globalSymbols(Program);
  bool FoundAny = false;
  for (const auto &[Name, Own] : Built.Replaceable)
    if (Strength Chosen = Linked.lookup(Name);
        Chosen > Own && Host->Defined.lookup(Name) <= Own) {
      Host->Defined[Name] = Chosen;
      FoundAny = true;
    }
  return FoundAny;
}

Error Link::buildImagesOf(StringRef Section) {
  Expected<std::vector<StringRef>> Bitcode = splitUnitRecords(Section);
  if (!Bitcode)
    return Bitcode.takeError();

  // Device code calls LLVM's OpenMP runtime, which also serves GCC's code. With
  // both in a program, omp_get_thread_num() would ask the wrong one.
  Line.replaceLibrary("gomp", libompPath());

  if (!Host)
    Host = readHostSymbols(Line.Objects);
  ImageOptions Wanted{.Cpu = Opts.Cpu && !Section.empty(),
                      .Cuda = Opts.Cuda,
                      .CudaIsOptional = Opts.CudaIsImplied,
                      .CudaPath = Opts.CudaPath,
                      .KeepsListings = Opts.KeepsListings,
                      .ExplainsLoops = Command.Translation.Info,
                      .ExportsMarked = Line.ExportsSymbols,
                      .StartFiles = {Line.find("crtbeginS.o")},
                      .Libraries = {},
                      .Wrapped = Line.Wrapped,
                      .Host = *Host};
  if (!Line.Sysroot.empty())
    Wanted.Libraries.push_back("--sysroot=" + Line.Sysroot);
  for (const std::string &Folder : Line.SearchFolders)
    Wanted.Libraries.push_back("-L" + Folder);
  append_range(Wanted.Libraries, Line.SharedLibraries);
  // Each module writes its own coverage counts.
  for (StringRef Archive : Line.Archives)
    if (Archive.contains("libclang_rt.profile"))
      Wanted.Libraries.push_back(Archive.str());
  append_range(Wanted.Libraries, impliedLibraries(Line, Opts));
  // A static C++ library in the program is of no use to an image.
  if (is_contained(Line.Archives, Line.find("libstdc++.a")))
    append_values(Wanted.Libraries, "-lstdc++", "-lgcc_s");
  append_values(Wanted.Libraries, "-lgcc", Line.find("crtendS.o"));

  if (Error Failure = buildImages(*Bitcode, Wanted).moveInto(Built))
    return Failure;
  if (Error Failure = Registration.write(Built.Object))
    return Failure;
  Units = Section;
  UsesRuntime = true;
  return Error::success();
}

std::vector<std::string> Link::arguments() const {
  std::vector<std::string> Objects, Libraries;
  if (!Registration.path().empty())
    Objects.push_back(Registration.path());
  else
    Libraries.push_back(privateFile("link-marker.a"));
  // With -nostdlib, the user names every library.
  if (UsesRuntime || is_contained(Line.Words, "-lc")) {
    // A C or C++ program may have Fortran objects.
    if (std::string Fortran = Line.find("libflang_rt.runtime.a");
        sys::fs::exists(Fortran)) {
      Libraries.push_back(Fortran);
      for (const char *Needed : {"-lgcc", "-lc"})
        if (is_contained(Line.Words, Needed))
          Libraries.emplace_back(Needed);
    }
    append_values(Libraries, "--push-state", "--as-needed", "-Bdynamic");
    append_range(Libraries, impliedLibraries(Line, Opts));
    append_values(Libraries, "--pop-state");
  }
  if (UsesRuntime)
    append_values(Libraries, "-rpath", libraryFolder());
  for (const Import &Each : Built.Imports)
    if (Each.IsShareable ||
        severityOf(Warning::HostSymbol, Command.Translation.Warnings) !=
            Severity::Error)
      Libraries.push_back("--export-dynamic-symbol=" + Each.Symbol);
  // The image must find the program's own `malloc`, and -s must not hide which
  // definitions were chosen. In a library the option would undo -Bsymbolic.
  if (!Line.ExportsSymbols) {
    for (const std::string &Name : Built.Interposed)
      Libraries.push_back("--export-dynamic-symbol=" + Name);
    for (StringRef Name : Built.Replaceable.keys())
      Libraries.push_back(("--export-dynamic-symbol=" + Name).str());
  }
  return Line.with(Objects, Libraries);
}

bool Link::runLinker(std::vector<std::string> Args) {
  std::vector<StringRef> Argv = {Linker};
  append_range(Argv, Args);
  ScratchFile ResponseFile, Log;
  if (!sys::commandLineFitsWithinSystemLimits(Linker, Argv)) {
    std::string Text;
    raw_string_ostream Out(Text);
    for (const std::string &Word : Args) {
      sys::printArg(Out, Word, /*Quote=*/true);
      Out << '\n';
    }
    if (!succeeded(ResponseFile.write(Text)))
      return false;
    Args = {"@" + ResponseFile.path()};
    Argv = {Linker, Args.front()};
  }

  // The linker's warnings are shown once, however often it runs.
  bool IsRepeat = std::exchange(HasRun, true);
  std::optional<StringRef> Redirects[3];
  if (UsesRuntime) {
    if (!succeeded(Log.write("")))
      return false;
    Redirects[2] = Log.path();
  }
  std::string Why;
  int Status =
      sys::ExecuteAndWait(Linker, Argv, std::nullopt, Redirects, 0, 0, &Why);
  std::unique_ptr<MemoryBuffer> Said = readFile(Log.path());
  if (Status != 0 || !IsRepeat)
    errs() << Said->getBuffer();
  if (Status == 0)
    return true;

  explainUndefined(Built, Said->getBuffer());
  for (const std::string &Path :
       concat<std::string>(Line.Objects, Line.Archives))
    explainIccObject(Path, readFile(Path)->getBuffer());
  printError(Status < 0 ? "cannot run the linker '" + Linker + "': " + Why
                        : "linker command failed with exit code " +
                              Twine(Status) + " (use -v to see invocation)");
  return false;
}

Error Link::keepListings() const {
  for (const auto &[Suffix, Text] : Built.Listings)
    if (Error Failure = writeFile(
            (sys::path::filename(Line.Output) + "." + Suffix).str(), Text))
      return Failure;
  return Error::success();
}

Error Link::strip(StringRef Program) const {
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Line.Output);
  if (!Mode)
    return createFileError(Line.Output, Mode.getError());
  if (Error Failure = writeToOutput(Line.Output, [&](raw_ostream &Out) {
        return stripUnitSection(Program, Out);
      }))
    return Failure;
  return errorCodeToError(sys::fs::setPermissions(Line.Output, *Mode));
}

} // namespace

bool link(StringRef Linker, ArrayRef<const char *> Args,
          const CommandLine &Command) {
  Link Job(Linker, Args, Command);
  sys::RemoveFileOnSignal(Job.output());
  bool Linked = Job.run();
  sys::DontRemoveFileOnSignal(Job.output());
  if (!Linked && sys::fs::is_regular_file(Job.output()))
    std::ignore = sys::fs::remove(Job.output());
  return Linked;
}

} // namespace offloadcc::driver
