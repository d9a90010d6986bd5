// The state of one region while it is drawn, and the parts that draw it.
//
// A region is a function that allocates arrays, calls a function `work` on one
// or more chunks [lo, hi) of [0, n), and returns a hash of the results. `work`
// holds compute constructs, whose loops have the index `i`.
//
// Three rules give a region the same meaning with and without its directives:
// - Values have the unsigned type `V`, so no arithmetic is undefined, and every
//   order of a reduction gives the same bits.
// - An iteration of a loop that is declared parallel touches only its own
//   elements of the arrays that the loop writes.
// - Each array has one Footprint and one Mapping, from which all of its
//   subscripts and clauses follow.
//
// C++ does not order a call's arguments, so a seed means the same under every
// compiler only if no two arguments of one call draw numbers.
#ifndef OFFLOADCC_TEST_DIFFERENTIAL_REGION_H
#define OFFLOADCC_TEST_DIFFERENTIAL_REGION_H

#include "Form.h"
#include "Random.h"
#include <set>

namespace differential {

/// The elements that iteration `i` may touch.
enum class Footprint {
  Own,   ///< Element i of n.
  Row,   ///< Row i of n, with m elements in each.
  Halo,  ///< Elements i to i + 2 of n + 2; only read.
  Whole, ///< Any of n; only read.
  Ring,  ///< Element i of either half of 2n; only read.
};

/// How an array gets to the device.
enum class Mapping {
  Construct,     ///< By a clause of each compute construct.
  Implicit,      ///< By no clause. A pointer's section is inferred.
  Structured,    ///< By a `data` construct in `work`.
  Unstructured,  ///< By `enter data` in `work`.
  Halves,        ///< By nested `data` constructs, each with half of the chunk.
  Resident,      ///< Whole, before `work` is called.
  Chunks,        ///< Each chunk apart, before `work` is called.
  DevicePointer, ///< As Resident, and passed through `host_data`.
  Staged,        ///< LEO: allocated once, and copied by each construct.
};

/// Where an array lives. The caller allocates a Parameter, and `work` the rest.
enum class Storage { Parameter, Local, Static, Variable, Member, Flexible };

/// What holds the compute constructs, and the pointers that they use.
enum class Frame { Function, Template, Lambda, Struct, StructPointer, Method };

/// What a compute construct lists of the struct that holds the pointers.
enum class Listing { Sections, Scalar, Object };

/// How the caller goes through the chunks.
enum class Chunking { None, InTurn, Threads };

/// A Right and a Wrong region of one seed differ only by one mistake.
enum class Variant { Plain, Right, Wrong };

struct Array {
  /// The variable or member, and the expression for it in `work`: "a", "s->a".
  Text Name, Path;
  Text Type;
  /// For an array of structs, a member that is used, such as ".x".
  Text Field;
  /// The type of an element or of its Field.
  Text ValueType;
  Footprint Touched = Footprint::Own;
  Mapping Mapped = Mapping::Construct;
  Storage Stored = Storage::Parameter;
  bool IsWritable = false;
  bool HasLocalType = false;
  /// Compute constructs have no clause for it.
  bool IsUnlisted = false;
  /// Another array has some of the same elements.
  bool Overlaps = false;
  /// If it has no block of its own, where it starts: "a + 1".
  Text Within;

  bool isReal() const { return Type == "float" || Type == "double"; }
  bool isPointer() const {
    return Stored == Storage::Parameter || Stored == Storage::Flexible;
  }
  /// Whether only its subscripts tell the compiler which data is meant.
  bool isInferred() const {
    return IsUnlisted &&
           ((Mapped == Mapping::Implicit && isPointer()) ||
            Mapped == Mapping::Chunks || Mapped == Mapping::Halves);
  }
  Text pointee() const { return IsWritable ? Type : "const " + Type; }
};

enum class Compute { Parallel, Kernels, Serial, Offload };

/// What the loops of a compute construct need of it.
struct Construct {
  Compute Kind = Compute::Parallel;
  /// It holds more than one loop.
  bool IsBlock = false;
  Text Before, Clauses, After;
  /// Scalars that the device sets and the host then reads.
  std::vector<Text> Results;
  /// Named arrays are those that its text names, and not only their aliases.
  std::set<const Array *> Used, Named, Written;
  /// It sets all of this array before it reads any.
  const Array *Overwritten = nullptr;
};

/// What the statement being drawn may do.
struct Scope {
  std::vector<Text> Values;
  /// The iteration's local into which statements fold what they compute.
  Text Running;
  std::vector<const Array *> Targets;
  /// Statements that update variables declared outside the loop.
  std::vector<Instance> Effects;
  /// An array that must not be read yet.
  const Array *Hidden = nullptr;
  /// Iterations run in order, so they may depend on each other.
  bool IsOrdered = false;
  bool HasDirective = false;
  bool IsConditional = false;
  /// Inside the loop over a row, whose index is `j`.
  bool IsInRow = false;
  int StatementDepth = 0, ValueDepth = 0;
};

struct Region : Random {
  Region(unsigned long Seed, bool IsCxx)
      : Random(Seed), Seed(Seed), IsCxx(IsCxx) {}

  /// A new identifier. Those at file scope differ between regions too.
  Text local(const Text &Stem) { return fmt::format("{}{}", Stem, ++Names); }
  Text global(const Text &Stem) {
    return fmt::format("{}_{}", local(Stem), Seed);
  }
  void note(const Text &Feature) {
    if (!Feature.empty())
      Features.insert(Feature);
  }
  bool hasMembers() const { return Holder >= Frame::Struct; }
  bool isSplit() const { return Chunked != Chunking::None || IsHalved; }

  unsigned long Seed;
  bool IsCxx, IsLeo = false;
  /// n and m.
  unsigned Count = 0, RowLength = 0;
  Text CountType, ScalarType;
  /// The scalar parameter or member, as Array's Name and Path.
  Text ScalarName, Scalar;
  std::vector<Array> Arrays;
  Frame Holder = Frame::Function;
  Listing Listed = Listing::Sections;
  Chunking Chunked = Chunking::None;
  /// Each construct takes one half of the chunk.
  bool IsHalved = false;
  bool IsAsync = false;
  /// One loop, over enough data to be streamed in tiles.
  bool IsStreamed = false;
  /// Two threads run the whole region at once.
  bool IsDoubled = false;
  /// Arrays overlap in such a way that no loop is parallel.
  bool IsOrdered = false;
  /// It may use inferred arrays in ways that a compiler need not understand.
  bool MayBeRefused = false;
  /// It has inferred arrays, and uses them so plainly that it must run.
  bool IsRegular = false;
  Variant Planting = Variant::Plain;
  /// The mistake is to be in a directive that the region has anyway.
  bool ChangesOwnDirective = false;
  /// The place for the mistake has been found.
  bool HasMistake = false;

  /// The range of the loops being drawn.
  Text Low, High;
  Construct Current;
  Scope Here;
  /// Declarations for file scope, and for the top of the current loop's body.
  Text File, Top;
  /// The queue or signal of the last construct, until the host has waited.
  Text Pending;
  std::set<Text> Features;
  unsigned Names = 0;
};

/// An expression of type V, and a condition. Neither has side effects.
Text drawValue(Region &R);
Text drawCondition(Region &R);
Text drawIntegerType(Region &R);

/// Each returns a use of an array, or of a scalar if no array may be used here.
Text drawLoad(Region &R);
Text drawStore(Region &R);
/// A load far outside its array, for code that never runs.
Text drawWildLoad(Region &R);
Text drawStoreTo(Region &R, const Array &Target);

Text drawStatements(Region &R, unsigned Count);

/// Adds variables from outside the loop to R.Here, and returns the clauses that
/// the loop's directive needs for them.
Text drawEffects(Region &R);

/// If the region's mistake belongs here, returns the statements that start the
/// loop's body, and adds to the loop's \p Directive.
Text drawMistake(Region &R, Text &Directive, bool IsCollapsed);
/// Offers a place for the mistake called \p Name. Returns whether to make it.
bool plantHere(Region &R, const Text &Name);

/// A loop that follows "#pragma acc COMBINED" if that is not empty.
struct Loop {
  /// Without the construct's name; empty if the loop has no directive.
  Text Directive, Code;
};
Loop drawLoop(Region &R);

/// A compute construct, with the host's code before and after it.
Text drawConstruct(Region &R);
/// Waits for the last construct, if that is asynchronous.
Text finishPending(Region &R);

/// Chooses the region's sizes, arrays and frame.
void drawLayout(Region &R, bool IsSmall);

/// Returns the region's code, which defines `u64 regionSEED(void)`.
Text drawFunctions(Region &R);

} // namespace differential

#endif
