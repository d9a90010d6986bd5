// The rows of the generator's grammar: pieces of code with placeholders.
//
// These are drawn again wherever they stand:
//   $E  a value                     $G  a value that may not be evaluated
//   $C  a condition                 $K  a constant
//   $S  an assignment to an array   $B  statements that may not run
//   $X  a load that must not run
// These are drawn once for all parts of a form:
//   $x $y $z  local names           $f $g  names at file scope
//   $T $U     integer types
// These come from the region:
//   $t  the running local           $k  the scalar parameter
//   $L $H  the loop's range         $D  "acc" or "omp"
// A table's user may bind further letters.
#ifndef OFFLOADCC_TEST_DIFFERENTIAL_FORM_H
#define OFFLOADCC_TEST_DIFFERENTIAL_FORM_H

#include <fmt/format.h>
#include <map>
#include <span>
#include <string>

namespace differential {

struct Region;
using Text = std::string;
using Bindings = std::map<char, Text>;

/// What a form needs of the place where it stands.
enum Need : unsigned {
  InC = 1 << 0,
  InCxx = 1 << 1,
  InAcc = 1 << 2,
  InLeo = 1 << 3,
  /// The loop's iterations run in order.
  Ordered = 1 << 4,
  WithDirective = 1 << 5,
  WithoutDirective = 1 << 6,
  /// It would keep a compiler from inferring sections.
  Irregular = 1 << 7,
  /// A compiler may refuse it.
  Refusable = 1 << 8,
  /// Only one host thread runs `work`, and it waits for each construct.
  Alone = 1 << 9,
  /// It holds further statements, or takes long.
  Nesting = 1 << 10,
  /// The construct takes `firstprivate`.
  InParallel = 1 << 11,
  /// The first of the bits that a table's user may define.
  FirstOwnNeed = 1 << 16,
};

struct Form {
  const char *Feature = "";
  unsigned Needs = 0;
  /// Goes to file scope.
  const char *File = "";
  /// Goes before the compute construct.
  const char *Before = "";
  /// Goes among the compute construct's clauses.
  const char *Clauses = "";
  /// Goes among the loop's clauses, if the loop has a directive.
  const char *LoopClauses = "";
  /// Goes to the top of the loop's body.
  const char *Top = "";
  const char *Code = "";
  /// Goes after the compute construct, once that has finished.
  const char *After = "";
};

/// A form whose declarations have been placed.
struct Instance {
  const Form *Row;
  Bindings Names;
};

/// Picks a form whose needs are met. \p Met has the table's own bits that are.
const Form &pickForm(Region &R, std::span<const Form> Table, unsigned Met = 0);

/// Places all parts of \p Row but its Code and LoopClauses.
Instance declare(Region &R, const Form &Row, Bindings Names = {});

/// Replaces placeholders from left to right, and adds new names to \p Names.
Text expand(Region &R, std::string_view Pattern, Bindings &Names);
Text expand(Region &R, std::string_view Pattern);

/// Declares \p Row and returns its Code.
Text instantiate(Region &R, const Form &Row, Bindings Names = {});

} // namespace differential

#endif
