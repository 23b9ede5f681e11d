#include "Checks/Checks.h"

#include "Checks/GridLaunches.h"
#include "Checks/InFlight.h"
#include "Checks/Jumps.h"
#include "Checks/Kept.h"
#include "Checks/LaunchRows.h"
#include "Checks/OtherStreams.h"
#include "Checks/ShiftedRows.h"
#include "Checks/UnsignedMaximum.h"
#include "Checks/Warnings.h"

namespace memrewrite::analysis {

void checkLoop(Reader &R, const OpenLoop &L) {
  for (const Site *Level : L.Levels)
    checkJumps(R, *Level);
  checkHostAccess(R, L);
  checkRolesUnassigned(R, L);
  checkGridLaunches(R, L);
  warnOfBody(R.U, L);
  warnOfLaunchRows(R.U, L);
  warnOfShiftedRows(R.U, L);
  warnOfOtherStreams(R.U, L);
}

void checkStatement(Reader &R, const Site &S, const OpenLoop *L) {
  if (S.Body)
    checkJumps(R, S);
  if (S.Mark.Is == Macro::Resident)
    checkKeptArrays(R, S);
  auto Launch = R.Now.Launches.find(&S);
  if (Launch == R.Now.Launches.end())
    return;
  const FunctionDecl *Kernel = checkAgainstKernel(R.U, S, L, Launch->second);
  if (!Kernel || !L)
    return;
  warnOfStrideArguments(R.U, *L, Kernel, Launch->second);
  for (auto [Index, Given] : llvm::enumerate(Launch->second))
    warnOfUnsignedMaximum(R.U, *L, Kernel, Index, Given.Written);
}

} // namespace memrewrite::analysis
