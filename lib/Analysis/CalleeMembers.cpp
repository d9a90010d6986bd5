// Finds the member pointers that a kernel follows only in what it calls, as
// `v[i]` follows the one in `v`.
#include "Planning.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace offloadcc {
namespace {

struct PointerField {
  const FieldDecl *Field;
  MemberPlace Place;
};

void listPointerFields(const ASTContext &Context, QualType Type,
                       const MemberPlace &Outer,
                       std::vector<PointerField> &Found) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record || !Record->isCompleteDefinition() || Record->isUnion())
    return;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Base.isVirtual())
        listPointerFields(
            Context, Base.getType(),
            {{Outer.Offsets.front() +
              Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                  .getQuantity()},
             Outer.Text},
            Found);
  for (const FieldDecl *Field : Record->fields()) {
    MemberPlace Place{{Outer.Offsets.front() +
                       Layout.getFieldOffset(Field->getFieldIndex()) / 8},
                      Outer.Text + Field->getName().str()};
    if (isDataPointer(Field->getType()))
      Found.push_back({Field, Place});
    if (Field->getIdentifier())
      Place.Text += '.';
    listPointerFields(Context, Field->getType(), Place, Found);
  }
}

/// The members that the functions reached from a kernel name.
class CalleeReads {
public:
  CalleeReads(const Program &P, const Uses &Kernel) : P(P) {
    visitCalls(Kernel);
  }

  bool mayRead(const FieldDecl *Field) const {
    return CallsUnseenCode || Fields.contains(Field);
  }

private:
  void visitCalls(const Uses &Used) {
    for (const auto &[Call, Callee] : Used.Calls) {
      if (Callee && (Callee->getBuiltinID() || !Seen.insert(Callee).second))
        continue;
      const Stmt *Body = Callee ? Callee->getBody() : nullptr;
      if (!Body) {
        CallsUnseenCode |=
            !Callee || !(Callee->isTrivial() ||
                         P.Context.getSourceManager().isInSystemHeader(
                             Callee->getLocation()));
        continue;
      }
      const Uses &Inner = collectUses(P, Body);
      for (const Use &U : Inner.Members)
        Fields.insert(cast<MemberExpr>(U.Where)->getMemberDecl());
      visitCalls(Inner);
    }
  }

  const Program &P;
  llvm::DenseSet<const Decl *> Seen, Fields;
  bool CallsUnseenCode = false;
};

} // namespace

std::vector<ImplicitItem>
membersFollowedByCallees(const Program &P, const Uses &Used,
                         ArrayRef<const Expr *> Roots) {
  std::vector<ImplicitItem> Items;
  std::optional<CalleeReads> Reads;
  for (const Expr *Root : Roots) {
    QualType Type = Root->getType();
    bool IsPointer = Type->isPointerType();
    std::vector<PointerField> Fields;
    listPointerFields(
        P.Context, IsPointer ? Type->getPointeeType() : Type,
        {{0},
         isa<CXXThisExpr>(Root) ? "" : P.text(Root) + (IsPointer ? "->" : ".")},
        Fields);
    for (const auto &[Field, Place] : Fields) {
      if (!Reads)
        Reads.emplace(P, Used);
      if (Reads->mayRead(Field))
        Items.push_back({.Expression = Root,
                         .In = false,
                         .Followed = true,
                         .Member = Place});
    }
  }
  return Items;
}

} // namespace offloadcc
