#include "VendorVersions.h"
#include "offloadcc/Support/Installation.h"
#include <fmt/format.h>

using namespace llvm;

namespace offloadcc::driver {

std::string vendorVersion(StringRef Name, const CommandLine &Line) {
  assert(Line.StandsFor != Vendor::None);
  bool IsIntel = Line.StandsFor == Vendor::Intel;
  if (Line.PrintsVersionNumber)
    return IsIntel ? "16.0.3\n" : "24.5-0\n";
  std::string Banner;
  if (IsIntel && Line.PrintsLongVersion)
    Banner = fmt::format(
        "Intel(R) {} Intel(R) 64 Compiler for applications running on "
        "Intel(R) 64, Version 16.0.3.210 Build 20160415",
        Name == "icpc" ? "C++" : "C");
  else if (IsIntel)
    Banner = Name.str() + " (ICC) 16.0.3 20160415";
  else
    Banner = fmt::format("\n{} 24.5-0 64-bit target on x86-64 Linux\n"
                         "{} Compilers and Tools",
                         Name.str(), Name.starts_with("pg") ? "PGI" : "NVIDIA");
  return fmt::format(
      "{}\nThis is offloadcc {}, standing in for that compiler.\n", Banner,
      productVersion());
}

} // namespace offloadcc::driver
