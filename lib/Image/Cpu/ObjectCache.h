// Keeps compiled partitions between links, in the user's cache folder. Where
// that cannot be read or written, a link only takes longer.
#ifndef OFFLOADCC_IMAGE_CPU_OBJECTCACHE_H
#define OFFLOADCC_IMAGE_CPU_OBJECTCACHE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace offloadcc::image {

/// Thread-safe, and safe to share between links that run at once.
class ObjectCache {
public:
  /// Uses OFFLOADCC_CACHE_DIR if it is set; if that is empty, keeps nothing.
  /// \p Settings is all else that the objects depend on.
  explicit ObjectCache(llvm::StringRef Settings);
  /// Removes old entries.
  ~ObjectCache();
  ObjectCache(const ObjectCache &) = delete;

  /// The object that this very program made of \p Bitcode for \p Level.
  std::optional<std::string> find(llvm::StringRef Bitcode,
                                  unsigned Level) const;
  void store(llvm::StringRef Bitcode, unsigned Level,
             llvm::StringRef Object) const;

private:
  std::string pathOf(llvm::StringRef Bitcode, unsigned Level) const;

  std::string Folder;
  /// Tells one build of the compiler, and its settings, from another.
  std::string Compiler;
};

} // namespace offloadcc::image

#endif
