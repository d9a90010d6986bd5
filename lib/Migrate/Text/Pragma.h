// The lines that a migration writes, before they are laid out.
#ifndef OFFLOADCC_MIGRATE_TEXT_PRAGMA_H
#define OFFLOADCC_MIGRATE_TEXT_PRAGMA_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace offloadcc::migrate {

/// One `#pragma omp`.
struct Pragma {
  struct Clause {
    /// Up to its list, as `map(to: `. If it has no list, all of it.
    std::string Head;
    std::vector<std::string> Items = {};
  };

  /// Such as `target teams`.
  std::string Name;
  std::vector<Clause> Clauses = {};

  /// Does nothing if \p Whole is empty.
  void add(std::string Whole);
  /// Adds \p Item to the clause that starts with \p Head, unless it is there.
  void list(const std::string &Head, const std::string &Item);
  void append(const Pragma &Other);
  bool hasClause(llvm::StringRef Head) const;
  bool lists(llvm::StringRef Item) const;
  /// Whether it lists some part of the array that \p Item lies in. Clang takes
  /// only one in a `target update`.
  bool listsArrayOf(llvm::StringRef Item) const;
  /// From `omp` on, cut wherever a line may end.
  std::vector<std::string> pieces() const;
};

/// A pragma, or else a line of code.
struct Line {
  Line(Pragma Directive) : Directive(std::move(Directive)) {}
  Line(std::string Code) : Code(std::move(Code)) {}

  Pragma Directive = {};
  std::string Code = {};
};

/// A line of code that ends in `{` indents those up to the next `}`.
using Lines = std::vector<Line>;

/// The `map` clauses of one directive. An item that is given twice gets both
/// of its directions.
class Maps {
public:
  struct Entry {
    std::string Item;
    bool To = false, From = false, Always = false, Present = false;
  };

  void add(Entry New);
  bool has(llvm::StringRef Item) const;
  bool hasSectionOf(llvm::StringRef Base) const;
  /// Drops \p Base, and any section of it.
  void removeAllOf(llvm::StringRef Base);
  const std::vector<Entry> &entries() const { return Entries; }
  bool empty() const { return Entries.empty(); }
  /// \p Neither is the map type for an item that is not copied.
  void addTo(Pragma &Directive, llvm::StringRef Neither = "alloc") const;

private:
  std::vector<Entry> Entries;
};

} // namespace offloadcc::migrate

#endif
