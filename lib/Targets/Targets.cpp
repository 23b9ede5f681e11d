#include "memrewrite/Targets/Targets.h"

#include "Languages.h"

namespace memrewrite {

std::string bufferArgument(Scope &S, const Expr &Buffer, size_t Position,
                           Code &Declarations, std::string &Condition) {
  std::string Name = Buffer.Text;
  if (!S.isVariable(Buffer)) {
    Name = S.declare("arg" + std::to_string(Position));
    Declarations += "const mr_buffer " + Name + " = " + S.paste(Buffer) + ";";
  }
  Condition += S(" && mr_usable($job, $name, $buffer)",
                 {{"name", S.nameOf(Buffer)}, {"buffer", Name}});
  return Name;
}

std::vector<Edit> generateEdits(const Plan &FilePlan, llvm::StringRef Source,
                                const EmitOptions &Options) {
  const std::unique_ptr<Target> For = FilePlan.Options.Lang == Language::C
                                          ? makeCTarget()
                                          : makeOpenCLTarget(FilePlan);
  return emit(FilePlan, Source, Options, *For);
}

} // namespace memrewrite
