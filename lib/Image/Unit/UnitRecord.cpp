#include "offloadcc/Image/Unit.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr StringLiteral Magic = "OFFLOADC";
constexpr uint64_t FormatVersion = 1;

struct RecordHeader {
  char Magic[8];
  support::ulittle64_t Version, Size, Checksum;
};

Error damaged() {
  return createStringError("the device code in an object file is damaged; "
                           "recompile the objects");
}

} // namespace

std::string makeUnitRecord(StringRef Bitcode) {
  RecordHeader Header;
  copy(Magic, Header.Magic);
  Header.Version = FormatVersion;
  Header.Size = Bitcode.size();
  Header.Checksum = xxh3_64bits(Bitcode);
  return std::string(reinterpret_cast<const char *>(&Header), sizeof Header) +
         Bitcode.str();
}

Expected<std::vector<StringRef>> splitUnitRecords(StringRef Section) {
  SetVector<StringRef, std::vector<StringRef>> Units;
  while (!Section.empty()) {
    if (Section.size() < sizeof(RecordHeader) || !Section.starts_with(Magic))
      return damaged();
    const auto &Header =
        *reinterpret_cast<const RecordHeader *>(Section.data());
    if (Header.Version != FormatVersion)
      return createStringError(
          "an object file has device code in format " + Twine(Header.Version) +
          ", but this offloadcc reads format " + Twine(FormatVersion) +
          "; recompile the objects");
    StringRef Bitcode = Section.substr(sizeof Header, Header.Size);
    if (xxh3_64bits(Bitcode) != Header.Checksum)
      return damaged();
    Units.insert(Bitcode);
    Section = Section.substr(sizeof Header + Bitcode.size());
  }
  return Units.takeVector();
}

} // namespace offloadcc
