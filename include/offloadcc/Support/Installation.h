// Finds the product's files from where the command is, so that a build folder
// or an installed prefix can be moved.
#ifndef OFFLOADCC_SUPPORT_INSTALLATION_H
#define OFFLOADCC_SUPPORT_INSTALLATION_H

#include <string>

namespace offloadcc {

const char *productVersion();

/// The running program, with links resolved.
const std::string &commandPath();

/// \p Name, under the prefix that holds the product.
std::string installedFile(const char *Name);

/// The folder of liboffloadcc.so.
std::string libraryFolder();

/// \p Name, among the files that only the driver uses.
std::string privateFile(const char *Name);

/// The Clang and the OpenMP library that this command was built with.
const char *clangPath();
const char *libompPath();

/// The flang beside that Clang. It need not exist.
std::string flangPath();

} // namespace offloadcc

#endif
