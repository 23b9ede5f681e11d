// From the user's compile commands, written for any compiler, to ones that
// Clang can parse with.
#ifndef MEMREWRITE_LIB_DRIVER_COMMANDS_H
#define MEMREWRITE_LIB_DRIVER_COMMANDS_H

#include "memrewrite/Driver/Driver.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace memrewrite {

/// An option with its values.
struct Flag {
  enum class Purpose {
    /// -D, -U and -I, which kernels get too.
    Preprocessing,
    /// -f, -m and the like, where GCC takes values that Clang does not.
    Tuning,
    Other
  };
  Purpose For = Purpose::Other;
  std::vector<std::string> Words;
};

struct Command {
  /// Where relative paths start; empty for the current folder.
  std::string Directory;
  std::string Compiler;
  std::vector<Flag> Flags;
  std::string File;
};

class CommandSource {
public:
  /// Fails if Job names a database that cannot be read.
  static llvm::Expected<CommandSource> open(const Request &Job);

  llvm::Expected<Command> commandFor(llvm::StringRef Source,
                                     const Settings &Options) const;

private:
  explicit CommandSource(const Request &Job) : Job(Job) {}
  llvm::Expected<clang::tooling::CompileCommand>
  usersCommand(llvm::StringRef Source) const;

  const Request &Job;
  std::unique_ptr<clang::tooling::CompilationDatabase> Database;
};

/// Parses the OpenCL C file Kernels with Host's macros and include paths.
Command commandForKernels(llvm::StringRef Kernels, const Command &Host);

} // namespace memrewrite

#endif
