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

/// A section that a data construct in progress lists.
struct ActiveClause {
  const Pieces *Construct;
  /// Piece::Data and Piece::Pointer.
  Address Data, Pointer;
  const char *Text;
  Mapping *Mapped;
  std::thread::id Thread;
  /// MappingTable::lastSerial() when the construct began.
  std::uint64_t Serial;
};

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
  /// These two go around the body of a data construct.
  void addActiveClauses(const Pieces &Data);
  void removeActiveClauses(const Pieces &Data);
  std::span<const ActiveClause> activeClauses() const { return ActiveClauses; }
  /// The innermost clause with this data and text. The calling thread's come
  /// first; null if those of two other threads disagree.
  const ActiveClause *findActiveClause(Address Data, const char *Text) const;
  /// The same, for a section of the member pointer at \p Slot.
  const ActiveClause *findActiveClause(Address Slot) const;

  /// Whether another thread has begun a construct on this device.
  bool isUsedByOtherThreads() const {
    return OnlyThread && OnlyThread != std::this_thread::get_id();
  }
  /// Whether another thread's region has an implicit copy of data in \p Items
  /// that the two cannot share. That copy ends with its region.
  bool mustWaitFor(std::span<const offloadcc_item> Items);
  /// Whether another thread has a reservation that \p Items may run into. With
  /// no items, any reservation counts.
  bool isReserved(std::span<const offloadcc_item> Items) const {
    return Reserved && overlapsReservation(Items);
  }
  /// Whether \p Existing is an implicit copy that may end at any time, since
  /// \p Own has no hold on it.
  bool mayEndEarly(const Mapping &Existing, const Pieces &Own) const;

  /// \p Flags are offloadcc_acc_flags, as in update().
  void exitData(const Queue &On, Pieces &Data, unsigned Flags);
  void update(const Queue &On, Pieces &Data, unsigned Flags);

  /// Makes a global present for good, with \p Value unless an image has it.
  /// Bytes past the end of \p Value are 0.
  void declare(Range Host, const char *Name, std::span<const std::byte> Value);
  void mapData(Range Host, Address OnDevice);
  void unmapData(Address Host);
  /// Drops the mappings for which \p ShouldDrop is true, and copies nothing.
  void discard(const std::function<bool(const Mapping &)> &ShouldDrop);

  /// What device code gets for a host pointer's value, or nothing if that is
  /// not present. Null and device addresses stay.
  std::optional<Address> translate(Address Pointer);

  /// The same for a pointer to a function.
  std::optional<Address> translateFunction(Address Pointer);
  /// Whether device code can use a pointer that no mapping holds.
  bool isUsableAsItIs(Address Pointer);
  /// The host's form of a device pointer, or else \p Pointer itself.
  Address translateBack(Address Pointer);
  /// After a kernel: looks at the members with OFFLOADCC_ASSIGNED.
  void collectMembers(const Queue &On, const Pieces &Data);

  /// Whether entering \p Item, which selects \p Bytes, would only allocate and
  /// copy.
  bool isPlainlyAbsent(const offloadcc_item &Item, Range Bytes);

  /// Whether the rows of \p Jagged are present and attached, and will stay so
  /// through a compute construct that takes no reference to them.
  bool keepsAllRows(const offloadcc_ref &Jagged);

  [[noreturn]] void reportAbsent(const char *Text, Range Bytes);
  [[noreturn]] void reportPartial(const char *Text, Range Bytes);
  [[noreturn]] void reportAmbiguous(const char *Name, const Mapping &One,
                                    const Mapping &Other);

  /// Call it when a library goes, since the records point into libraries.
  void forgetEndedMappings() { Ended = {}; }

private:
  struct EndedMapping {
    Range Host;
    const char *Name;
    /// The directive that ended it.
    const offloadcc_site *Site;
    std::uint64_t Serial;
  };

  /// A section that overshoots maps its neighbours' bytes, and takes references
  /// to their mappings. Other threads must see neither, so they wait for the
  /// end of its construct. The reservation's own thread never waits.
  struct Reservation {
    const Pieces *Construct;
    std::thread::id Thread;
    std::vector<Range> Bytes;
  };

  void reserveOvershoot(const Pieces &Data);
  bool overlapsReservation(std::span<const offloadcc_item> Items) const;
  Mapping *find(Pieces &Data, std::size_t Index);
  Mapping *findForImplicit(const Piece &Each);
  Mapping *splitPartlyPresent(Pieces &Data, std::size_t Index);
  void requireOneSection(const Piece &Each);
  bool holdsImplicitCopies() const;
  void findOrCreate(Pieces &Data, unsigned Implicit);
  void create(std::span<Piece *> Absent);
  Mapping &addMapping(Range Host, const Piece &First);
  bool placeInImage(Mapping &New);
  void attach(const Queue &On, PointerWriter &Writer, Piece &Each);
  void follow(const Queue &On, const Piece &Each);
  void awaitPointerUsers(const Queue &On, const Mapping &Holder);
  void detach(PointerWriter &Writer, const Piece &Each, unsigned Flags);
  void finishExit(const Queue &On, Pieces &Data, unsigned Flags);
  void destroy(Mapping &Old);
  void rememberEnd(const Mapping &Old);

  Context &Target;
  MappingTable Table;
  /// The one thread that has begun constructs, or a null id if several have.
  std::optional<std::thread::id> OnlyThread;
  /// Outermost first.
  std::vector<ActiveClause> ActiveClauses;
  std::optional<Reservation> Reserved;
  /// For messages. By host address, so that a loop overwrites only its own.
  std::array<EndedMapping, 251> Ended{};
};

} // namespace offloadcc::rt

#endif
