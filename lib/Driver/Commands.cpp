#include "Commands.h"

#include "Capture.h"
#include "ClangVersions.h"
#include "clang/Driver/Types.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace memrewrite {
namespace {

using Words = std::vector<std::string>;

bool isFlag(StringRef Word) {
  return Word.starts_with("-") || Word.starts_with("@");
}

/// Leaves the real compiler first, then the flags that its wrappers add.
Error unwrapCompiler(Words &Line) {
  auto IsLauncher = [](StringRef Word) {
    return is_contained({"ccache", "sccache", "distcc", "icecc"},
                        sys::path::filename(Word));
  };
  Line.erase(Line.begin(), find_if_not(Line, IsLauncher));
  if (Line.empty() || isFlag(Line.front()))
    Line.insert(Line.begin(), "cc");

  if (sys::path::filename(Line.front()).starts_with("mpi") &&
      sys::findProgramByName(Line.front())) {
    // Only the wrapper knows where mpi.h is. Open MPI and MPICH both tell.
    Expected<std::string> Shown = capture({Line.front(), "-show"});
    if (!Shown)
      return Shown.takeError();
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Real;
    cl::TokenizeGNUCommandLine(*Shown, Saver, Real);
    if (!Real.empty()) {
      Line.front() = Real.front();
      Line.insert(Line.end(), Real.begin() + 1, Real.end());
    }
  }

  // Clang looks for the C++ library beside the compiler.
  if (ErrorOr<std::string> Path = sys::findProgramByName(Line.front()))
    Line.front() = *Path;
  InitializeAllTargetInfos();
  tooling::addTargetAndModeForProgramName(Line, std::string(Line.front()));
  return Error::success();
}

/// Nothing for an option that has no bearing on parsing.
std::optional<Flag::Purpose> purposeOf(const opt::Option &Option) {
  auto IsOneOf = [&](std::initializer_list<flag::ID> Options) {
    return any_of(Options, [&](flag::ID ID) { return Option.matches(ID); });
  };
  if (Option.hasFlag(flag::Unsupported) || Option.hasFlag(flag::LinkerInput) ||
      IsOneOf({flag::OPT_INPUT, flag::OPT_UNKNOWN, flag::OPT__DASH_DASH,
               flag::OPT_o, flag::OPT_Action_Group, flag::OPT_M_Group,
               flag::OPT_DebugInfo_Group, flag::OPT_save_temps_EQ,
               flag::OPT__serialize_diags, flag::OPT_v, flag::OPT_H,
               flag::OPT_help}))
    return std::nullopt;
  if (IsOneOf({flag::OPT_D, flag::OPT_U, flag::OPT_I, flag::OPT_iquote}))
    return Flag::Purpose::Preprocessing;
  if (IsOneOf({flag::OPT_clang_i_Group, flag::OPT_std_EQ, flag::OPT_x,
               flag::OPT_target, flag::OPT_Xclang, flag::OPT_Xpreprocessor}))
    return Flag::Purpose::Other;
  return Flag::Purpose::Tuning;
}

Expected<std::vector<Flag>> readFlags(ArrayRef<std::string> Line,
                                      StringRef Directory) {
  SmallVector<const char *> Arguments;
  for (const std::string &Word : Line)
    Arguments.push_back(Word.c_str());
  BumpPtrAllocator Memory;
  if (Error Problem = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Directory)
                          .expandResponseFiles(Arguments))
    return Problem;

  unsigned MissingAt = 0, MissingValues = 0;
  opt::InputArgList Parsed = getDriverOptTable().ParseArgs(
      Arguments, MissingAt, MissingValues, opt::Visibility(flag::ClangOption));
  if (MissingValues)
    return createStringError("the compiler flag '%s' needs a value",
                             Arguments[MissingAt]);

  std::vector<Flag> Flags;
  for (const opt::Arg *Argument : Parsed) {
    StringRef Word = Arguments[Argument->getIndex()];
    // CMake names module maps before it has made them.
    if (Word.starts_with("@") && !Word.ends_with(".modmap"))
      return createStringError("cannot read the response file '" +
                               Word.drop_front() + "'");
    if (auto Purpose = purposeOf(Argument->getOption())) {
      opt::ArgStringList Rendered;
      Argument->render(Parsed, Rendered);
      Flags.push_back({*Purpose, {Rendered.begin(), Rendered.end()}});
    }
  }
  return Flags;
}

bool languageIsKnown(StringRef Source, ArrayRef<Flag> Flags) {
  namespace types = clang::driver::types;
  types::ID Type =
      types::lookupTypeForExtension(sys::path::extension(Source).substr(1));
  return (Type != types::TY_INVALID && types::isDerivedFromC(Type)) ||
         any_of(Flags, [](const Flag &F) {
           return !F.Words.empty() && StringRef(F.Words[0]).starts_with("-x");
         });
}

/// These come last, and so win.
Flag commonFlags() {
  // Warnings are the compiler's business, and so is -Werror.
  return {Flag::Purpose::Other,
          {"-w", "-resource-dir=" MEMREWRITE_RESOURCE_DIR}};
}

Flag hostFlags(StringRef Prefix, const Settings &Options) {
  return {Flag::Purpose::Other,
          {"-UMR_LANG_OPENCL", "-UMR_LANG_C", "-UMR_DEFAULT_ORDER_C",
           "-UMR_DEFAULT_ORDER_F", "-DMR_LANG_" + nameOf(Options.Lang).upper(),
           "-DMR_DEFAULT_ORDER_" + nameOf(Options.DefaultOrder).str(),
           "-I" + Prefix.str() + "/include", "-idirafter",
           MEMREWRITE_COMPILER_HEADERS,
           // GCC's omp.h gives this attribute an argument.
           "-D__malloc__(...)="}};
}

/// A path that holds in Directory and does not look like a flag.
std::string pathFrom(StringRef Directory, StringRef Path) {
  if (!Directory.empty())
    return tooling::getAbsolutePath(Path);
  return (isFlag(Path) ? "./" : "") + Path.str();
}

} // namespace

Expected<CommandSource> CommandSource::open(const Request &Job) {
  CommandSource Commands(Job);
  StringRef Folder = Job.BuildDirectory;
  if (Folder.empty())
    return Commands;
  std::string Absolute = tooling::getAbsolutePath(Folder);
  if (sys::path::filename(Folder) == "compile_commands.json")
    Absolute = sys::path::parent_path(Absolute).str();
  std::string Why;
  Commands.Database =
      tooling::CompilationDatabase::loadFromDirectory(Absolute, Why);
  if (!Commands.Database)
    return createStringError("cannot read compile_commands.json in '" +
                             Absolute + "':\n" + StringRef(Why).trim());
  return Commands;
}

Expected<tooling::CompileCommand>
CommandSource::usersCommand(StringRef Source) const {
  SmallString<128> Absolute(tooling::getAbsolutePath(Source));
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  if (Database) {
    auto Found = Database->getCompileCommands(Absolute);
    if (Found.empty())
      return createStringError("compile_commands.json has no command for '" +
                               Source + "'");
    return Found.front();
  }
  if (!Job.CompilerFlags) {
    // A database that nobody asked for counts only if it lists this very file.
    std::string Why;
    if (auto Nearby =
            tooling::CompilationDatabase::autoDetectFromSource(Absolute, Why))
      for (tooling::CompileCommand &Found :
           Nearby->getCompileCommands(Absolute))
        if (Found.Heuristic.empty())
          return Found;
  }
  return tooling::CompileCommand();
}

Expected<Command> CommandSource::commandFor(StringRef Source,
                                            const Settings &Options) const {
  Expected<tooling::CompileCommand> Users = usersCommand(Source);
  if (!Users)
    return Users.takeError();
  Words &Line = Users->CommandLine;
  // In a command, only inputs follow `--`.
  Line.erase(find(Line, "--"), Line.end());
  append_range(Line, Job.CompilerFlags.value_or(Words()));
  if (Error Problem = unwrapCompiler(Line))
    return Problem;

  auto Flags = readFlags(ArrayRef(Line).drop_front(), Users->Directory);
  if (!Flags)
    return Flags.takeError();
  if (!languageIsKnown(Source, *Flags))
    return createStringError(
        "the name '" + Source +
        "' does not say whether it is C or C++; add `-- -x c` or `-- -x c++`");
  Flags->push_back(hostFlags(Job.Prefix, Options));
  Flags->push_back(commonFlags());
  return Command{Users->Directory, Line.front(), std::move(*Flags),
                 pathFrom(Users->Directory, Source)};
}

Command commandForKernels(StringRef Kernels, const Command &Host) {
  Command Result{
      Host.Directory, "clang", {}, pathFrom(Host.Directory, Kernels)};
  copy_if(Host.Flags, std::back_inserter(Result.Flags),
          [](const Flag &F) { return F.For == Flag::Purpose::Preprocessing; });
  // SPIR has every extension, so it takes any device's kernels.
  Result.Flags.push_back(
      {Flag::Purpose::Other, {"-xcl", "-cl-std=CL3.0", "--target=spir64"}});
  Result.Flags.push_back(commonFlags());
  return Result;
}

} // namespace memrewrite
