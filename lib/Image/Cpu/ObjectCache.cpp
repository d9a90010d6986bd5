#include "ObjectCache.h"
#include "offloadcc/Support/Files.h"
#include "offloadcc/Support/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc::image {
namespace {

constexpr uint64_t MostBytes = 1 << 30;
constexpr size_t DigestBytes = 16;

std::string digestOf(ArrayRef<StringRef> Parts) {
  BLAKE3 Hasher;
  for (StringRef Part : Parts)
    Hasher.update(Part);
  return toHex(Hasher.final<DigestBytes>());
}

std::string chooseFolder() {
  if (std::optional<std::string> Given =
          sys::Process::GetEnv("OFFLOADCC_CACHE_DIR"))
    return *Given;
  SmallString<128> Path;
  return sys::path::cache_directory(Path) ? (Path + "/offloadcc").str() : "";
}

} // namespace

ObjectCache::ObjectCache(StringRef Settings) : Folder(chooseFolder()) {
  sys::fs::file_status Program;
  if (Folder.empty() || sys::fs::status(commandPath(), Program) ||
      sys::fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                  sys::fs::owner_all))
    Folder.clear();
  Compiler =
      fmt::format("{} {} {} {} {}", Settings.str(), productVersion(),
                  commandPath(), Program.getSize(),
                  Program.getLastModificationTime().time_since_epoch().count());
}

ObjectCache::~ObjectCache() {
  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = MostBytes;
  if (sys::fs::can_write(Folder))
    pruneCache(Folder, Policy);
}

std::string ObjectCache::pathOf(StringRef Bitcode, unsigned Level) const {
  // pruneCache() removes only files with this prefix.
  return fmt::format("{}/llvmcache-{}-{}", Folder,
                     digestOf({Compiler, Bitcode}), Level);
}

// An entry starts with a digest of the rest, so a damaged one is passed over.
std::optional<std::string> ObjectCache::find(StringRef Bitcode,
                                             unsigned Level) const {
  if (Folder.empty())
    return std::nullopt;
  auto File = MemoryBuffer::getFile(pathOf(Bitcode, Level));
  StringRef Entry = File ? (*File)->getBuffer() : "",
            Object = Entry.substr(2 * DigestBytes);
  return Entry.starts_with(digestOf(Object)) ? std::optional(Object.str())
                                             : std::nullopt;
}

void ObjectCache::store(StringRef Bitcode, unsigned Level,
                        StringRef Object) const {
  if (!Folder.empty())
    consumeError(
        writeFile(pathOf(Bitcode, Level), digestOf(Object) + Object.str()));
}

} // namespace offloadcc::image
