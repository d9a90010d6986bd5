#ifndef OFFLOADCC_IMAGE_LINK_REACHABILITY_H
#define OFFLOADCC_IMAGE_LINK_REACHABILITY_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/GlobalValue.h"

namespace offloadcc::image {

/// The globals that some roots refer to, at any depth.
class Reachability {
public:
  void add(const llvm::GlobalValue &Root);
  /// Counts \p Symbol as reached, but not what it refers to.
  void stopAt(const llvm::GlobalValue &Symbol) { Roots[&Symbol] = &Symbol; }

  bool has(const llvm::GlobalValue &Symbol) const {
    return Roots.contains(&Symbol);
  }
  /// The first root that led to \p Symbol, or null.
  const llvm::GlobalValue *rootOf(const llvm::GlobalValue &Symbol) const {
    return Roots.lookup(&Symbol);
  }
  size_t size() const { return Roots.size(); }
  bool callsIndirectly() const { return CallsIndirectly; }

private:
  llvm::DenseMap<const llvm::Constant *, const llvm::GlobalValue *> Roots;
  bool CallsIndirectly = false;
};

/// The `file:line` of a region that reaches \p Symbol; empty if \p Reached has
/// it from another root.
std::string placeOfUse(const llvm::GlobalValue &Symbol,
                       const Reachability &Reached);

} // namespace offloadcc::image

#endif
