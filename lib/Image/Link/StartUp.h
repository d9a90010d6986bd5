// Decides how each of the device's globals gets its first value. The host has
// run every initialiser already, so a device runs one again only where nothing
// can show that. Otherwise a global that holds only numbers gets the host's
// value, and any other is an error.
//
// A global with a target(mic) mark asks for an object of the device's own, as
// on a card. Its initialiser may also print, or read the clock.
#ifndef OFFLOADCC_IMAGE_LINK_STARTUP_H
#define OFFLOADCC_IMAGE_LINK_STARTUP_H

#include "Reachability.h"
#include "Unit/InitialValues.h"
#include "offloadcc/Image/Images.h"
#include "llvm/ADT/MapVector.h"

namespace offloadcc::image {

class StartUp {
public:
  /// Takes the constructors and destructors out of \p Merged. The host has
  /// definitions of its own for \p Overridden.
  StartUp(llvm::Module &Merged,
          llvm::ArrayRef<llvm::GlobalVariable *> Overridden);

  /// Adds to \p Kept what initialises its globals. That may reach more globals.
  void extend(Reachability &Kept);
  /// For when extend() adds no more. Finds the globals that are left with no
  /// value, and adds their initialisers for a user who turns the error off.
  void addRepeatedInitialisers(Reachability &Kept,
                               std::vector<RepeatedInitialiser> &Found);

  /// Adds the image's side of each entry that it returns to \p Exports.
  std::vector<InitialValue>
  exportInitialValues(const Reachability &Kept,
                      std::vector<llvm::GlobalValue *> &Exports);
  /// Whether exportInitialValues() gave an entry for \p Global.
  bool copies(const llvm::GlobalVariable &Global) const {
    return Copied.contains(&Global);
  }
  bool runsAtStart(const llvm::Function &Code) const;
  /// The host's constructors.
  std::vector<llvm::Function *> hostCode() const;
  /// Puts back the constructors that the device runs.
  void restoreTable();

private:
  struct Initialiser : Constructor {
    InitialiserEffects Effects;
    bool IsMarked = false, Runs = false;
  };

  bool isForDevice(const Initialiser &Each) const;
  bool needs(const Initialiser &Each, const llvm::GlobalVariable &Global,
             const Reachability &Kept) const;
  std::optional<InitialValue> hostValueOf(llvm::GlobalVariable &Global) const;
  bool shouldRun(const Initialiser &Each, const Reachability &Kept) const;
  void run(Initialiser &Each, Reachability &Kept);
  llvm::GlobalVariable *findUnset(const Initialiser &Each,
                                  const Reachability &Kept) const;

  llvm::Module &M;
  std::vector<Initialiser> Initialisers;
  llvm::SetVector<llvm::GlobalVariable *> Overridden;
  /// The initialisers that may change each global, in order.
  llvm::MapVector<llvm::GlobalVariable *,
                  llvm::SmallVector<const Initialiser *>>
      Setters;
  /// The globals whose values the device must reach by the host's steps, since
  /// an initialiser that it runs takes or sees one of those steps.
  llvm::DenseSet<const llvm::GlobalVariable *> Replayed;
  llvm::DenseSet<const llvm::GlobalVariable *> Copied;
};

} // namespace offloadcc::image

#endif
