// The user's files as a migration changes them in memory, and the merging of
// what each parse proposes. Nothing is written until all has been decided.
#ifndef OFFLOADCC_MIGRATE_DRAFT_H
#define OFFLOADCC_MIGRATE_DRAFT_H

#include "offloadcc/Migrate/Migration.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

class Draft {
public:
  /// Offsets are into the present texts. Equal edits count once. Fails, and
  /// changes nothing, if a file cannot be read or two edits overlap.
  llvm::Error apply(std::vector<TextEdit> Edits);
  /// Reads \p File, if no edit has yet.
  llvm::Error load(const std::string &File);

  /// The present text of each file that has been loaded.
  const std::map<std::string, std::string> &texts() const { return Texts; }
  const std::string &original(const std::string &File) const {
    return Originals.at(File);
  }
  /// Where \p Place of the present text was at first. New text gives the place
  /// of its edit.
  unsigned originalOffset(const FilePlace &Place) const;

  /// Empty if \p File is unchanged. \p Name is for the two header lines.
  std::string unifiedDiff(const std::string &File, llvm::StringRef Name) const;

private:
  std::map<std::string, std::string> Originals, Texts;
  /// The edits of each call of apply(), sorted.
  std::map<std::string, std::vector<std::vector<TextEdit>>> History;
};

/// What all the parses of a program come to.
struct MergedMigration {
  /// Those of the changes that have no obstacle.
  std::vector<TextEdit> Edits;
  std::set<Remark> Obstacles, Notes;
  unsigned Translated = 0;
};

/// Two parses that want different text for one place make it an obstacle. Loads
/// into \p Files each file that the result mentions.
llvm::Expected<MergedMigration>
mergeMigrations(llvm::ArrayRef<const Migration *> Parses, Draft &Files);

/// An `#error` line before each of \p Obstacles.
std::vector<TextEdit> markObstacles(const std::set<Remark> &Obstacles,
                                    const Draft &Files);

} // namespace offloadcc

#endif
