#include "check/MpiBuffers.h"
#include "check/Shadow.h"
#include "check/Waste.h"
#include <cctype>
#include <string>

// Null in a program without MPI. A handle is an int or a pointer, and either is
// passed in one register.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
using MpiHandle = std::size_t;
[[gnu::weak]] int MPI_Comm_rank(MpiHandle, int *);
[[gnu::weak]] int MPI_Comm_size(MpiHandle, int *);
[[gnu::weak]] int MPI_Comm_test_inter(MpiHandle, int *);
[[gnu::weak]] int MPI_Type_size(MpiHandle, int *);
[[gnu::weak]] int MPI_Type_get_extent(MpiHandle, long *, long *);
[[gnu::weak]] int MPI_Type_get_true_extent(MpiHandle, long *, long *);
[[gnu::weak]] int MPI_Unpack(const void *, int, int *, void *, int, MpiHandle,
                             MpiHandle);
}
// NOLINTEND(readability-identifier-naming)

namespace offloadcc::rt::check {
namespace {

/// How a buffer's count argument gives its items.
enum class Items {
  Once,
  /// That many for each rank.
  PerRank,
  /// An array of counts, followed by an array of displacements.
  Displaced,
  /// An array of counts: their sum, or the caller's own.
  Summed,
  OwnCount
};

enum class Ranks { Every, Root, Others };

/// Positions of arguments, from 0. A position of -1 means that there is none.
struct BufferSpec {
  int Buffer = -1, Count = -1, Type = -1;
  Items Shape = Items::Once;
  Ranks UsedBy = Ranks::Every;
  /// The rank at the other end.
  int Peer = -1;
};

/// The nonblocking form, such as MPI_Isend, has a request after the
/// communicator.
struct FunctionSpec {
  std::string_view Name;
  BufferSpec Send, Receive;
  int Communicator, Root = -1;
};

using enum Items;
using enum Ranks;

constexpr BufferSpec Message = {0, 1, 2, Once, Every, 3};

constexpr FunctionSpec MpiFunctions[] = {
    {"send", Message, {}, 5},
    {"ssend", Message, {}, 5},
    {"bsend", Message, {}, 5},
    {"rsend", Message, {}, 5},
    {"recv", {}, Message, 5},
    {"sendrecv", Message, {5, 6, 7, Once, Every, 8}, 10},
    {"sendrecv_replace", Message, {0, 1, 2, Once, Every, 5}, 7},
    {"bcast", {0, 1, 2, Once, Root}, {0, 1, 2, Once, Others}, 4, 3},
    {"reduce", {0, 2, 3}, {1, 2, 3, Once, Root}, 6, 5},
    {"allreduce", {0, 2, 3}, {1, 2, 3}, 5},
    {"scan", {0, 2, 3}, {1, 2, 3}, 5},
    {"exscan", {0, 2, 3}, {1, 2, 3}, 5},
    {"reduce_scatter", {0, 2, 3, Summed}, {1, 2, 3, OwnCount}, 5},
    {"reduce_scatter_block", {0, 2, 3, PerRank}, {1, 2, 3}, 5},
    {"gather", {0, 1, 2}, {3, 4, 5, PerRank, Root}, 7, 6},
    {"gatherv", {0, 1, 2}, {3, 4, 6, Displaced, Root}, 8, 7},
    {"scatter", {0, 1, 2, PerRank, Root}, {3, 4, 5}, 7, 6},
    {"scatterv", {0, 1, 3, Displaced, Root}, {4, 5, 6}, 8, 7},
    {"allgather", {0, 1, 2}, {3, 4, 5, PerRank}, 6},
    {"allgatherv", {0, 1, 2}, {3, 4, 6, Displaced}, 7},
    {"alltoall", {0, 1, 2, PerRank}, {3, 4, 5, PerRank}, 6},
    {"alltoallv", {0, 1, 3, Displaced}, {4, 5, 7, Displaced}, 8}};

class BufferFinder {
public:
  BufferFinder(const MpiCall &Call, const FunctionSpec &Spec)
      : Call(Call), Spec(Spec), Communicator(Call.Arguments[Spec.Communicator]),
        HasPointerHandles(Call.Pointers >> Spec.Communicator & 1) {}

  std::optional<MpiBuffers> find();

private:
  int number(int Position) const { return Call.Arguments[Position]; }
  const int *numbers(int Position) const {
    return static_cast<const int *>(pointerTo(Call.Arguments[Position]));
  }
  /// MPI_IN_PLACE is 1 in Open MPI, and -1 in MPICH.
  bool isInPlace(const BufferSpec &Buffer) const {
    return Buffer.Buffer >= 0 && (Call.Arguments[Buffer.Buffer] == 1 ||
                                  Call.Arguments[Buffer.Buffer] == SIZE_MAX);
  }
  bool isUsed(const BufferSpec &Buffer) const;
  /// With \p OnlyOwn, only the caller's share of a buffer that has one for each
  /// rank.
  void addBuffer(std::vector<Range> &Into, const BufferSpec &Buffer,
                 bool OnlyOwn = false) const;
  void addItems(std::vector<Range> &Into, Address Buffer, MpiHandle Type,
                long First, long Count) const;

  const MpiCall &Call;
  const FunctionSpec &Spec;
  MpiHandle Communicator;
  bool HasPointerHandles;
  int Rank = 0, RankCount = 1;
};

bool BufferFinder::isUsed(const BufferSpec &Buffer) const {
  if (Buffer.Buffer < 0 || isInPlace(Buffer))
    return false;
  // Any other negative rank is MPI_PROC_NULL.
  int AnySource = HasPointerHandles ? -1 : -2;
  if (Buffer.Peer >= 0 && number(Buffer.Peer) < 0 &&
      number(Buffer.Peer) != AnySource)
    return false;
  return Buffer.UsedBy == Every ||
         (Buffer.UsedBy == Root) == (Rank == number(Spec.Root));
}

void BufferFinder::addItems(std::vector<Range> &Into, Address Buffer,
                            MpiHandle Type, long First, long Count) const {
  int Size = 0;
  long Lower = 0, Extent = 0, TrueLower = 0, TrueExtent = 0;
  // MPI_BOTTOM is null.
  if (!Buffer || Count <= 0 || MPI_Type_size(Type, &Size) ||
      MPI_Type_get_extent(Type, &Lower, &Extent) ||
      MPI_Type_get_true_extent(Type, &TrueLower, &TrueExtent) || Size <= 0 ||
      Extent <= 0)
    return;
  Range Span = Range::of(Buffer + First * Extent + TrueLower,
                         (Count - 1) * Extent + TrueExtent);
  // The host's heap is marked whether or not it is mapped.
  if (!IsCountingWaste && !(shadow::unionOf(Span) & ~HeapBit))
    return;
  if (Size == TrueExtent && (Count == 1 || Size == Extent))
    return Into.push_back(Span);

  // Unpacking ones over zeros shows which bytes a type with gaps selects.
  constexpr std::size_t MaxSpan = std::size_t{1} << 30;
  if (Span.size() > MaxSpan || Count * Size > INT32_MAX)
    return;
  std::vector<char> Ones(Count * Size, 1), Selected(Span.size());
  int Position = 0;
  if (MPI_Unpack(Ones.data(), Ones.size(), &Position,
                 pointerTo(addressOf(Selected.data()) - TrueLower), Count, Type,
                 Communicator))
    return;
  for (auto Run = Selected.begin(), End = Run;
       (Run = std::find(End, Selected.end(), 1)) != Selected.end();) {
    End = std::find(Run, Selected.end(), 0);
    Into.push_back(Range::of(Span.Begin + (Run - Selected.begin()), End - Run));
  }
}

void BufferFinder::addBuffer(std::vector<Range> &Into, const BufferSpec &Buffer,
                             bool OnlyOwn) const {
  auto Add = [&](long First, long Count) {
    addItems(Into, Call.Arguments[Buffer.Buffer], Call.Arguments[Buffer.Type],
             First, Count);
  };
  long Count = number(Buffer.Count);
  switch (Buffer.Shape) {
  case Once:
    return Add(0, Count);
  case PerRank:
    return OnlyOwn ? Add(Rank * Count, Count) : Add(0, RankCount * Count);
  case Displaced:
    for (int Each = 0; Each < RankCount; ++Each)
      if (!OnlyOwn || Each == Rank)
        Add(numbers(Buffer.Count + 1)[Each], numbers(Buffer.Count)[Each]);
    return;
  case Summed:
    Count = 0;
    for (int Each = 0; Each < RankCount; ++Each)
      Count += numbers(Buffer.Count)[Each];
    return Add(0, Count);
  case OwnCount:
    return Add(0, numbers(Buffer.Count)[Rank]);
  }
}

std::optional<MpiBuffers> BufferFinder::find() {
  int IsInter = 0;
  if (MPI_Comm_test_inter(Communicator, &IsInter) || IsInter ||
      MPI_Comm_rank(Communicator, &Rank) ||
      MPI_Comm_size(Communicator, &RankCount))
    return std::nullopt;
  MpiBuffers Result;
  Result.HandleSize = HasPointerHandles ? sizeof(void *) : sizeof(int);
  if (isUsed(Spec.Send))
    addBuffer(Result.Reads, Spec.Send);
  if (!isUsed(Spec.Receive))
    return Result;
  addBuffer(Result.Writes, Spec.Receive);
  // In place, the input is in the receive buffer: a gather's own share of it.
  if (isInPlace(Spec.Send))
    addBuffer(Result.Reads, Spec.Receive, Spec.Send.Shape == Once);
  return Result;
}

} // namespace

std::optional<MpiBuffers> findBuffers(const MpiCall &Call) {
  if (!MPI_Comm_rank || !MPI_Comm_size || !MPI_Comm_test_inter ||
      !MPI_Type_size || !MPI_Type_get_extent || !MPI_Type_get_true_extent ||
      !MPI_Unpack)
    return std::nullopt;
  std::string Name(Call.Function.substr(std::strlen("MPI_")));
  bool IsNonblocking = Name.starts_with('I');
  Name.erase(0, IsNonblocking);
  Name[0] = std::tolower(Name[0]);
  const auto *Spec = std::ranges::find(MpiFunctions, Name, &FunctionSpec::Name);
  if (Spec == std::end(MpiFunctions) ||
      std::ssize(Call.Arguments) <= Spec->Communicator + IsNonblocking)
    return std::nullopt;
  std::optional<MpiBuffers> Result = BufferFinder(Call, *Spec).find();
  if (Result && IsNonblocking)
    Result->Request = Call.Arguments[Spec->Communicator + 1];
  return Result;
}

} // namespace offloadcc::rt::check
