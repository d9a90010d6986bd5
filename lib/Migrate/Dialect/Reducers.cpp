// Cilk's loops now run in order, so a summing reducer becomes a plain variable.
#include "Rewrite.h"
#include "offloadcc/Migrate/Migrate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offloadcc {
namespace {

using namespace migrate;

class ReducerEditor final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit ReducerEditor(const Unit &U) : U(U) {
    ShouldVisitTemplateInstantiations = true;
  }

  /// Leaves only the `T` of `cilk::reducer_opadd<T>` and of
  /// `cilk::reducer<cilk::op_add<T>>`.
  void editTypes(const RawFile &File) {
    for (size_t At = 0; At < File.Tokens.size(); ++At) {
      if (File.word(At) != "cilk" || File.word(At + 1) != "::" ||
          U.Files.isSkipped(File, File.Tokens[At].Offset))
        continue;
      bool HasMonoid = File.word(At + 2) == "reducer";
      size_t First = At + (HasMonoid ? 8 : 4), End = First;
      if (File.word(First - 2) != (HasMonoid ? "op_add" : "reducer_opadd") ||
          File.word(First - 1) != "<")
        continue;
      while (End < File.Tokens.size() && !File.word(End).starts_with('>'))
        IsComplete &= File.word(End++) != "<";
      size_t Last = End + (HasMonoid && File.word(End) == ">");
      if (Last >= File.Tokens.size())
        continue;
      IsComplete &= HasMonoid || File.word(End) == ">";
      Edits.push_back(File.replace(
          File.Tokens[At].Offset, File.Tokens[Last].end(),
          File.joined(First, End - 1) +
              (File.Tokens[Last].end() == File.Tokens[Last + 1].Offset ? " "
                                                                       : "")));
      At = Last;
    }
  }

  bool TraverseDecl(const Decl *D) override {
    return !D ||
           (!isa<TranslationUnitDecl, CapturedDecl>(D) && !U.isUsers(D)) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  std::vector<TextEdit> Edits;
  /// Whether every use of a reducer has an edit.
  bool IsComplete = true;

private:
  bool isReducer(QualType Type) const {
    const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
    return Class && U.isOurs(Class->getLocation()) &&
           Class->getName().starts_with("reducer");
  }

  void replace(SourceRange Range, std::string New) {
    if (Span Text = U.Files.spelled(Range))
      Edits.push_back(Text.replace(std::move(New)));
    else
      IsComplete = false;
  }

  void append(SourceRange Range, std::string New) {
    if (Span Text = U.Files.spelled(Range))
      Edits.push_back(Text.File->replace(Text.End, Text.End, std::move(New)));
    else
      IsComplete = false;
  }

  /// A reducer starts as zero, and a plain variable does so only if it is told.
  bool VisitVarDecl(const VarDecl *D) override {
    const auto *Start =
        D->hasInit()
            ? dyn_cast<CXXConstructExpr>(D->getInit()->IgnoreImplicit())
            : nullptr;
    if (isReducer(D->getType()) && Start &&
        Start->getParenOrBraceRange().isInvalid() &&
        D->getInitStyle() == VarDecl::CallInit)
      append(D->getEndLoc(), D->getType()->isArrayType() ? " = {}" : " = 0");
    // Its value may be of a class, which has no zero.
    if (Start && isReducer(D->getType()) && Start->getNumArgs())
      IsComplete &= Start->getArg(0)->getType()->isArithmeticType();
    return true;
  }

  bool VisitFieldDecl(const FieldDecl *D) override {
    IsComplete &= !isReducer(D->getType());
    return true;
  }

  bool VisitCXXNewExpr(const CXXNewExpr *New) override {
    if (isReducer(New->getAllocatedType()) &&
        New->getInitializationStyle() == CXXNewInitializationStyle::None)
      append(New->getSourceRange(), "()");
    return true;
  }

  /// A reducer converts an amount before it adds it, and `+=` does so after.
  void keepConversion(const Expr &Amount) {
    QualType Type = Amount.getType().getCanonicalType().getUnqualifiedType(),
             Given = Amount.IgnoreImplicit()->getType();
    if (!Given->isFloatingType() ||
        (Type->isFloatingType() &&
         U.P.Context.getFloatingTypeOrder(Type, Given) >= 0))
      return;
    if (Span Text = U.Files.spelled(Amount.getSourceRange()))
      Edits.push_back(Text.File->replace(Text.Begin, Text.Begin,
                                         '(' + Type.getAsString() + ")("));
    append(Amount.getSourceRange(), ")");
  }

  bool VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *Call) override {
    if (Call->getOperator() == OO_Star && isReducer(Call->getArg(0)->getType()))
      replace(Call->getOperatorLoc(), "");
    if (Call->isAssignmentOp() && isReducer(Call->getArg(0)->getType()))
      keepConversion(*Call->getArg(1));
    return true;
  }

  bool VisitCXXMemberCallExpr(const CXXMemberCallExpr *Call) override {
    const auto *Method = dyn_cast<MemberExpr>(Call->getCallee());
    if (!Method || !isReducer(Call->getObjectType()))
      return true;
    std::string Object = Method->isArrow() ? "[0]" : "";
    if (Call->getNumArgs())
      replace({Method->getOperatorLoc(), Method->getMemberLoc()},
              Object + " = ");
    else
      replace({Method->getOperatorLoc(), Call->getRParenLoc()}, Object);
    return true;
  }

  const Unit &U;
};

} // namespace

bool prepareReducers(const Program &P, const Reading &Read,
                     const MigrationInput &Input, Migration &Result) {
  if (!P.Tokens.PP.getIdentifierInfo("OFFLOADCC_CILK_REDUCER_OPADD_H")
           ->hasMacroDefinition())
    return false;
  Unit U(P, Read, Input, Result);
  ReducerEditor Editor(U);
  for (const RawFile *File : U.Files.all())
    Editor.editTypes(*File);
  if (Editor.Edits.empty())
    return false;
  Editor.TraverseDecl(P.Context.getTranslationUnitDecl());
  if (Editor.IsComplete)
    Result.Preparations = std::move(Editor.Edits);
  return Editor.IsComplete;
}

} // namespace offloadcc
