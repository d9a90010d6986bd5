#include "Helpers.h"
#include <fmt/format.h>

using namespace clang;

namespace offloadcc::migrate {
namespace {

constexpr llvm::StringLiteral CreateZeroed =
    R"(static inline void device_create_zeroed(const void *host, size_t bytes,
                                        int device) {
  char *start = (char *)host;
  int is_new = !omp_target_is_present(host, device);
#pragma omp target enter data device(device) map(alloc: start[0:bytes])
  if (is_new) {
#pragma omp target teams distribute parallel for device(device)
    for (size_t at = 0; at < bytes; ++at)
      start[at] = 0;
  }
})";

constexpr llvm::StringLiteral CopyOutChanged =
    R"(/* The host's data may be read-only, so it is written only if it differs. */
static inline void device_copy_out_changed(const void *host, size_t bytes,
                                           int device) {
  char *start = (char *)host, *copy = (char *)malloc(bytes);
  omp_target_memcpy(copy, omp_get_mapped_ptr(host, device), bytes, 0, 0,
                    omp_get_initial_device(), device);
#pragma omp target exit data device(device) map(release: start[0:bytes])
  if (bytes && !omp_target_is_present(host, device) &&
      memcmp(start, copy, bytes))
    memcpy(start, copy, bytes);
  free(copy);
})";

constexpr llvm::StringLiteral Attach =
    R"(/* OpenMP sets the device's copy of a pointer only when it first maps that
   pointer or its target. */
static inline void device_attach(const void *pointer, const void *inside,
                                 int device) {
  void *copy = omp_get_mapped_ptr(pointer, device);
  char *value, *found;
  memcpy(&value, pointer, sizeof value);
  found = value ? (char *)omp_get_mapped_ptr(inside, device) : value;
  if (found)
    value = found - ((const char *)inside - value);
  if (copy && (found || !value))
    omp_target_memcpy(copy, &value, sizeof value, 0, 0, device,
                      omp_get_initial_device());
})";

} // namespace

std::string callAttach(Rewrite &Out, const Section &Data,
                       const std::string &Test, const std::string &Device) {
  Out.addHelper("device_attach", Attach);
  return callOnDevice("device_attach",
                      '&' + Data.Base + ", " +
                          bytesOf(Data.Base, Data.str()).Address,
                      Test, Device);
}

void addAttach(Rewrite &Out, const Section &Data, const std::string &Test,
               const std::string &Device, Lines &Into) {
  std::string Call = callAttach(Out, Data, Test, Device);
  if (!llvm::is_contained(llvm::map_range(Into, std::mem_fn(&Line::Code)),
                          Call))
    Into.emplace_back(Call);
}

std::string callHelper(Rewrite &Out, Helper Which, const Section &Data,
                       const std::string &Test, const std::string &Device) {
  bool Clears = Which == Helper::CreateZeroed;
  StringRef Name = Clears ? "device_create_zeroed" : "device_copy_out_changed";
  Out.addHelper(Name, Clears ? CreateZeroed : CopyOutChanged);
  auto [Address, Bytes] = bytesOf(Data.Base, Data.str());
  return callOnDevice(Name, Address + ", " + Bytes, Test, Device);
}

void declineCopyToConstant(Rewrite &Out, const Listing &Item) {
  Out.decline(
      fmt::format("'{}' may be read-only, and OpenMP would copy it back",
                  Item.Ref->Text),
      "only send it");
}

std::string callOnDevice(StringRef Function, const std::string &Arguments,
                         const std::string &Test, const std::string &Device) {
  return fmt::format("{}{}({}, {});", Test.empty() ? "" : "if (" + Test + ") ",
                     Function.str(), Arguments,
                     Device.empty() ? "omp_get_default_device()" : Device);
}

ByteRange bytesOf(const std::string &Name, const std::string &Item) {
  RawFile Lexed("", Item);
  for (size_t Open = Lexed.tokenAt(Name.size()); Lexed.word(Open) == "[";
       Open = Lexed.closing(Open) + 1) {
    size_t Close = Lexed.closing(Open), Colon = Open + 1;
    while (Colon < Close && Lexed.word(Colon) != ":")
      Colon = Lexed.closing(Colon) + 1;
    if (Colon >= Close)
      continue;
    auto Between = [&](size_t Left, size_t Right) {
      std::string Text =
          Lexed.Text.slice(Lexed.Tokens[Left].end(), Lexed.Tokens[Right].Offset)
              .str();
      return Right > Left + 2 ? '(' + Text + ')' : Text;
    };
    std::string Base = Item.substr(0, Lexed.Tokens[Open].Offset),
                Start = Between(Open, Colon), Length = Between(Colon, Close);
    // A single row may be listed only in part.
    if (std::string Row = Base + '[' + (Start.empty() ? "0" : Start) + ']';
        Length == "1" && Lexed.word(Close + 1) == "[")
      return bytesOf(Row, Row + Item.substr(Lexed.Tokens[Close].end()));
    return {sumOf(Base, Start),
            Length.empty() ? fmt::format("sizeof {0} - {1} * sizeof *{0}", Base,
                                         Start.empty() ? "0" : Start)
                           : fmt::format("{} * sizeof *{}", Length, Base)};
  }
  return {'&' + Item, "sizeof " + Item};
}

} // namespace offloadcc::migrate
