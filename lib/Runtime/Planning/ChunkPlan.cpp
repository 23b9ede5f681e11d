#include "Planning/ChunkPlan.h"

#include "Planning/RaggedPlan.h"
#include "Support/Failure.h"
#include <algorithm>
#include <numeric>

namespace memrewrite::runtime {

using Wide = unsigned __int128;

static size_t saturated(Wide Value) {
  return static_cast<size_t>(std::min<Wide>(Value, SIZE_MAX));
}

size_t bytesOf(const Demand &D, size_t PerRun) {
  const size_t Rows = D.Ragged ? D.Ragged->entriesFor(PerRun) : PerRun;
  return saturated(D.FixedBytes + static_cast<Wide>(Rows) * D.RowBytes);
}

static size_t totalBytes(const ChunkRequest &R, size_t Rows, size_t Depth) {
  Wide Total = 0;
  for (const Demand &D : R.Demands)
    Total += static_cast<Wide>(bytesOf(D, Rows)) * (D.PerSlot ? Depth : 1);
  return saturated(Total);
}

static size_t rowsWithin(size_t Limit, size_t Fixed, size_t PerRow) {
  if (Fixed > Limit)
    return 0;
  return PerRow ? (Limit - Fixed) / PerRow : SIZE_MAX;
}

static bool isRagged(const ChunkRequest &R) {
  return std::ranges::any_of(
      R.Demands, [](const Demand &D) { return D.Ragged.has_value(); });
}

static size_t largestChunk(const ChunkRequest &R, const Demand &D) {
  return D.RowBytes ? std::min(R.LargestAllocation,
                               saturated(Wide{MostElements} * D.Element))
                    : R.LargestAllocation;
}

/// The room for entries is not linear in per_run, so this searches.
static size_t mostRaggedRows(const ChunkRequest &R, size_t Depth) {
  auto Fits = [&](size_t Rows) {
    return totalBytes(R, Rows, Depth) <= R.Available &&
           std::ranges::all_of(R.Demands, [&](const Demand &D) {
             return bytesOf(D, Rows) <= largestChunk(R, D);
           });
  };
  return R.Multiple * largestThat(MostElements / R.Multiple, [&](size_t Count) {
           return Fits(Count * R.Multiple);
         });
}

size_t mostRows(const ChunkRequest &R, size_t Depth) {
  if (isRagged(R))
    return mostRaggedRows(R, Depth);
  size_t Most = MostElements;
  Wide PerRow = 0;
  for (const Demand &D : R.Demands) {
    Most = std::min(Most,
                    rowsWithin(largestChunk(R, D), D.FixedBytes, D.RowBytes));
    PerRow += static_cast<Wide>(D.RowBytes) * (D.PerSlot ? Depth : 1);
  }
  Most = std::min(Most, rowsWithin(R.Available, totalBytes(R, 0, Depth),
                                   saturated(PerRow)));
  return roundDown(Most, R.Multiple);
}

[[noreturn]] static void failFor(const Demand &D, const std::string &Cause) {
  throw Failure(Cause, D.Array);
}

/// Fails unless one chunk of each array fits the device and the budget.
static void requireRoom(const ChunkRequest &R, size_t Rows) {
  if (R.Demands.empty())
    return;
  const Demand &Largest = *std::ranges::max_element(
      R.Demands, {}, [&](const Demand &D) { return bytesOf(D, Rows); });
  const size_t Total = totalBytes(R, Rows, 1), Bytes = bytesOf(Largest, Rows);
  const char *Plural = Rows == 1 ? "" : "s";
  if (isNegative(Total))
    failFor(Largest, format("the size of a chunk of %zu rows overflows", Rows));
  if (Total > R.Available && (R.Budgeted || Bytes <= R.LargestAllocation))
    failFor(Largest,
            format("chunks of %zu row%s need %s (%s for this array%s), but %s "
                   "leaves %s",
                   Rows, Plural, describeApart(Total, R.Available).c_str(),
                   describeBytes(Bytes).c_str(),
                   Largest.RowBytes ? "" : ", which is not cut into chunks",
                   R.Budgeted ? "the budget" : "the device's memory",
                   describeApart(R.Available, Total).c_str()));
  if (Bytes > R.LargestAllocation)
    failFor(Largest,
            format("it needs %s at once, but the device's largest allocation "
                   "is %s",
                   describeApart(Bytes, R.LargestAllocation).c_str(),
                   describeApart(R.LargestAllocation, Bytes).c_str()));
}

static ChunkPlan planFixed(const ChunkRequest &R) {
  requireRoom(R, *R.PerRun);
  size_t Depth = std::min(R.PreferredDepth, divideUp(R.Rows, *R.PerRun));
  while (Depth > 1 && totalBytes(R, *R.PerRun, Depth) > R.Available)
    --Depth;
  return {*R.PerRun, Depth};
}

/// The per_run nearest to a third of the rows that leaves a short last chunk.
static size_t rowsForChecking(const ChunkRequest &R, size_t Most) {
  size_t Start = std::min(roundUp(divideUp(R.Rows, 3), R.Multiple), Most);
  for (size_t Rows = Start; Rows <= Most && Rows < R.Rows; Rows += R.Multiple)
    if (R.Rows % Rows != 0)
      return Rows;
  for (size_t Rows = Start; Rows > 0; Rows -= R.Multiple)
    if (R.Rows % Rows != 0)
      return Rows;
  return Start;
}

void preferMultiple(ChunkRequest &R, size_t Wanted, size_t Most) {
  if (R.PerRun || Wanted == 1)
    return;
  const Wide Both = Wide{R.Multiple / std::gcd(R.Multiple, Wanted)} * Wanted;
  if (Both <= std::min(Most, mostRows(R, 1)))
    R.Multiple = static_cast<size_t>(Both);
}

ChunkPlan planChunks(const ChunkRequest &R) {
  return isRagged(R) ? planRaggedChunks(R) : planFullChunks(R);
}

ChunkPlan planFullChunks(const ChunkRequest &R) {
  if (R.PerRun)
    return planFixed(R);
  if (mostRows(R, 1) == 0) {
    requireRoom(R, R.Multiple);
    const char *Array = nullptr;
    for (const Demand &D : R.Demands)
      if (D.RowBytes && bytesOf(D, R.Multiple) / D.Element > MostElements)
        Array = D.Array;
    throw Failure("even the smallest chunk has more than 2^31 - 1 elements, "
                  "which a kernel cannot index with int; MR_PER_RUN lifts this "
                  "limit",
                  Array);
  }

  const size_t AllRows = roundUp(R.Rows, R.Multiple);
  const size_t Preferred =
      std::max(roundDown(R.PreferredRows, R.Multiple), R.Multiple);
  if (R.Checking)
    return {rowsForChecking(R, std::min(Preferred, mostRows(R, 1))), 1};
  if (R.PreferredRows >= R.Rows && AllRows <= mostRows(R, 1))
    return {AllRows, 1};

  size_t Depth = R.PreferredDepth;
  const size_t Useful = std::clamp<size_t>(R.UsefulRows, 1, Preferred);
  while (Depth > 1 && mostRows(R, Depth) < Useful)
    --Depth;
  size_t Rows = std::min({Preferred, mostRows(R, Depth), AllRows});
  if (R.Wrapping)
    Rows = std::max(roundDown(R.Rows / divideUp(R.Rows, Rows), R.Multiple),
                    R.Multiple);
  const size_t Round = std::lcm(R.Multiple, RoundRows);
  if (Rows >= 4 * Round)
    Rows = roundDown(Rows, Round);
  return {Rows, std::min(Depth, divideUp(R.Rows, Rows))};
}

} // namespace memrewrite::runtime
