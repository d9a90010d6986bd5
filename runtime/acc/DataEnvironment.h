// OpenACC's rules for what is present on one device.
#ifndef OFFLOADCC_RUNTIME_ACC_DATAENVIRONMENT_H
#define OFFLOADCC_RUNTIME_ACC_DATAENVIRONMENT_H

#include "acc/Pieces.h"
#include "core/Context.h"
#include "core/MappingTable.h"
#include <thread>

namespace offloadcc::rt {

class PointerWriter;

/// Which of a mapping's two reference counts a directive changes.
enum class Lifetime { Structured, Dynamic };

/// Set for good by the first directive that was built with -gpu=managed.
inline std::atomic<bool> IsMemoryManaged = false;

/// The caller locks, and finishes a synchronous queue before it unlocks, so
/// that no thread sees a mapping before its data. Misuse is fatal.
class DataEnvironment {
public:
  explicit DataEnvironment(Context &Target) : Target(Target) {}

  MappingTable &table() { return Table; }

  /// Takes a reference for each piece. Only a new mapping is copied to.
  void enter(const Queue &On, Pieces &Data, Lifetime Kind);
  /// Undoes a structured enter(). Only a mapping that goes is copied from.
  void leave(const Queue &On, Pieces &Data);
  /// \p Flags are offloadcc_acc_flags, as in update().
  void exitData(const Queue &On, Pieces &Data, unsigned Flags);
  void update(const Queue &On, Pieces &Data, unsigned Flags);

  /// Makes a global present for good, with \p Value unless an image has it.
  /// Bytes past the end of \p Value are 0.
  void declare(Range Host, const char *Name, std::span<const std::byte> Value);
  void mapData(Range Host, Address OnDevice);
  void unmapData(Address Host);
  /// Drops the mappings for which \p IsDoomed is true, and copies nothing.
  void discard(const std::function<bool(const Mapping &)> &IsDoomed);

  /// What device code gets for a host pointer's value, or nothing if that is
  /// not present. Null and device addresses stay.
  std::optional<Address> translate(Address Pointer);

  /// Whether entering \p Item, which selects \p Bytes, would only allocate and
  /// copy.
  bool isPlainlyAbsent(const offloadcc_item &Item, Range Bytes);

  /// Whether the rows of \p Jagged are present and attached, and will stay so
  /// through a compute construct that takes no reference to them.
  bool keepsAllRows(const offloadcc_ref &Jagged);

  [[noreturn]] void reportAbsent(const char *Text, Range Bytes);

private:
  Mapping *find(Pieces &Data, std::size_t Index);
  Mapping *findForImplicit(const Piece &Each);
  [[noreturn]] void reportPartial(const char *Text, Range Bytes);
  void findOrCreate(Pieces &Data, unsigned Implicit);
  void create(std::span<Piece *> Absent);
  Mapping &addMapping(Range Host, const Piece &First);
  bool placeInImage(Mapping &New);
  void attach(const Queue &On, PointerWriter &Writer, Piece &Each);
  void detach(PointerWriter &Writer, const Piece &Each, unsigned Flags);
  void finishExit(const Queue &On, Pieces &Data, unsigned Flags);
  void destroy(Mapping &Old);

  Context &Target;
  MappingTable Table;
  /// The thread that has taken all the structured references, if one has.
  std::optional<std::thread::id> OnlyHolder;
};

} // namespace offloadcc::rt

#endif
