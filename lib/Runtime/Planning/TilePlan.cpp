#include "Planning/TilePlan.h"

#include "Planning/Tiling.h"
#include "Support/Failure.h"
#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace memrewrite::runtime {

/// Sending an array once, where it fits, is worth this factor.
constexpr double ResendingPenalty = 2;
/// Idle lanes are worth a second search from this share of the cost on.
constexpr double NoticedIdleShare = 1.0 / 16;
constexpr size_t LeastRoundRows = 16;

namespace {

/// Tries tilings, from few bodies to many, and keeps the cheapest.
class TileSearch {
public:
  TileSearch(const TileRequest &R, const PerLevel &Smallest, double Room);
  TilePlan run();

private:
  /// PerRun has the choices of the loops outside Level, and the smallest of the
  /// rest.
  void descend(PerLevel PerRun, size_t Level, double Bodies);
  void consider(const Tiling &Tiles, double Idle);

  const TileRequest &R;
  const PerLevel Least;
  const double Room;
  std::array<std::vector<size_t>, MaxLevels> Sizes;
  std::vector<size_t> Holdable;
  /// What no plan costs less than.
  double Floor = 0;
  TilePlan Trial, Best;
  double BestCost = INFINITY;
  /// Set in the second search, which counts idle lanes too.
  std::optional<int> MostResent;
};

} // namespace

/// A per_run is the pitch of tiles, and kernels like those round. Rounding may
/// add an eighth.
static size_t stepNear(size_t Rows, size_t Smallest) {
  for (size_t Round = RoundRows; Round >= LeastRoundRows; Round /= 2)
    if (const size_t Step = std::lcm(Smallest, Round); Step <= Rows / 8)
      return Step;
  return Smallest;
}

/// A loop's choices of per_run, from large to small. Each cuts the rows about
/// evenly, into a quarter more chunks than the one before.
static std::vector<size_t> sizesToTry(const TileLevel &L, size_t Smallest,
                                      bool Checking) {
  if (L.PerRun || L.Rows == 0)
    return {Smallest};
  std::vector<size_t> Sizes;
  for (size_t Chunks = std::max<size_t>(L.LeastChunks, Checking ? 3 : 1);;
       Chunks += std::max<size_t>(Chunks / 4, 1)) {
    const size_t Even = divideUp(L.Rows, Chunks);
    size_t Rows =
        roundUp(Even, Chunks > 1 ? stepNear(Even, Smallest) : Smallest);
    while (Checking && L.Rows % Rows == 0 && Rows + Smallest < L.Rows)
      Rows += Smallest;
    if (Rows <= INT32_MAX && (Sizes.empty() || Rows < Sizes.back()))
      Sizes.push_back(Rows);
    if (Even <= Smallest)
      break;
  }
  if (Sizes.empty() || Sizes.back() != Smallest)
    Sizes.push_back(Smallest);
  return Sizes;
}

TileSearch::TileSearch(const TileRequest &R, const PerLevel &Smallest,
                       double Room)
    : R(R), Least(Smallest), Room(Room) {
  for (size_t K = 0; K < R.Levels.size(); ++K)
    Sizes[K] = sizesToTry(R.Levels[K], Smallest[K], R.Checking);
  for (size_t Index = 0; Index < R.Demands.size(); ++Index) {
    const TileDemand &D = R.Demands[Index];
    Floor += crossingCost(R, D);
    if (D.Uploaded && !D.Downloaded && D.Depth > 0)
      Holdable.push_back(Index);
  }
  std::ranges::stable_sort(Holdable, {}, [&](size_t Index) {
    const TileDemand &D = R.Demands[Index];
    return std::pair(D.KeptShare, arrayBytes(R, D));
  });
  Trial.HeldThrough.resize(R.Demands.size());
}

TilePlan TileSearch::run() {
  descend(Least, 0, 1);
  // Lanes may idle for far longer than the link works, and so would outweigh
  // any penalty. Hence the first search settles what goes up once.
  const Tiling First(
      R, {Best.Levels[0].PerRun, Best.Levels[1].PerRun, Best.Levels[2].PerRun});
  if (const double Idle = First.idleCost(R.Levels.size() - 1, Room);
      Idle > NoticedIdleShare * BestCost) {
    BestCost += Idle;
    MostResent = First.resent(Best, Room);
    descend(Least, 0, 1);
  }
  return std::move(Best);
}

void TileSearch::descend(PerLevel PerRun, size_t Level, double Bodies) {
  for (size_t Rows : Sizes[Level]) {
    const double More =
        Bodies * std::max(1.0, asReal(divideUp(R.Levels[Level].Rows, Rows)));
    const double Starting = More * bodyCostIn(Room);
    if (Floor + Starting >= BestCost)
      return;
    PerRun[Level] = Rows;
    const Tiling Tiles(R, PerRun);
    const double Idle = MostResent ? Tiles.idleCost(Level, Room) : 0;
    if (!Tiles.fits(Room) ||
        Tiles.leastTraffic(Level, Room) + Starting + Idle >= BestCost)
      continue;
    if (Level + 1 < R.Levels.size())
      descend(PerRun, Level + 1, More);
    else
      consider(Tiles, Idle);
  }
}

void TileSearch::consider(const Tiling &Tiles, double Idle) {
  static constexpr Depths Choices[] = {{1, 1}, {1, 2}, {1, 4}, {2, 2},
                                       {2, 4}, {4, 4}, {2, 8}};
  for (Depths Each :
       std::span(Choices, R.Overlapping ? std::size(Choices) : 1)) {
    const double Moving = Tiles.plan(Each, Room, Holdable, Trial);
    if (Moving + Idle >= BestCost)
      continue;
    const int Resent = Tiles.resent(Trial, Room);
    const double Cost = Moving * std::pow(ResendingPenalty, Resent) + Idle;
    if (Cost < BestCost && Resent <= MostResent.value_or(Resent)) {
      BestCost = Cost;
      Best = Trial;
    }
  }
}

[[noreturn]] static void failForRoom(const TileRequest &R,
                                     const PerLevel &Smallest) {
  const Tiling Tiles(R, Smallest);
  for (const TileDemand &D : R.Demands)
    if (Tiles.isTooLongForInt(D) && Tiles.leastBytes() <= asReal(R.Available))
      throw Failure("even the smallest tile has more than 2^31 - 1 elements, "
                    "which a kernel cannot index with int; MR_PER_RUN on each "
                    "loop that cuts it lifts this limit",
                    D.Array);
  const TileDemand &Largest = *std::ranges::max_element(
      R.Demands, {}, [&](const TileDemand &D) { return Tiles.tileBytes(D); });
  const size_t Bytes = asSize(Tiles.tileBytes(Largest));
  const size_t Total = asSize(Tiles.leastBytes());
  std::string Cause = "tiles of ";
  for (size_t K = 0; K < R.Levels.size(); ++K)
    Cause += format("%s%zu", K ? " x " : "", Smallest[K]);
  if (isNegative(Total))
    Cause += " rows have a size that overflows";
  else if (Total > R.Available && (R.Budgeted || Bytes <= R.LargestAllocation))
    Cause += format(" rows need %s (%s for this array%s), but %s leaves %s",
                    describeApart(Total, R.Available).c_str(),
                    describeBytes(Bytes).c_str(),
                    Largest.CutBy == decltype(Largest.CutBy){}
                        ? ", which is not cut into tiles"
                        : "",
                    R.Budgeted ? "the budget" : "the device's memory",
                    describeApart(R.Available, Total).c_str());
  else
    Cause += format(" rows need %s of it at once, but the device's largest "
                    "allocation is %s",
                    describeApart(Bytes, R.LargestAllocation).c_str(),
                    describeApart(R.LargestAllocation, Bytes).c_str());
  const bool IsFixed = std::ranges::any_of(
      R.Levels, [](const TileLevel &L) { return L.PerRun.value_or(1) > 1; });
  Cause += IsFixed ? "; leave MR_PER_RUN out, or lower it"
                   : "; cut more of its axes with MR_TILE";
  throw Failure(Cause, Largest.Array);
}

TilePlan planTiles(const TileRequest &R) {
  const double Available = asReal(std::min<size_t>(R.Available, 1ULL << 52));
  PerLevel Smallest{1, 1, 1};
  for (size_t K = 0; K < R.Levels.size(); ++K)
    Smallest[K] = R.Levels[K].PerRun.value_or(R.Levels[K].Multiple);
  if (!Tiling(R, Smallest).fits(Available))
    failForRoom(R, Smallest);

  const double Least = Tiling(R, Smallest).leastBytes();
  const double Room = std::clamp(asReal(R.Wanted), Least, Available);
  for (size_t K = 0; K < R.Levels.size(); ++K) {
    const TileLevel &L = R.Levels[K];
    if (L.PerRun || L.Multiple > INT32_MAX)
      continue;
    PerLevel Rounded = Smallest;
    Rounded[K] = std::lcm(L.Multiple, L.PreferredMultiple);
    if (Tiling(R, Rounded).fits(Room))
      Smallest = Rounded;
  }
  TilePlan Chosen = TileSearch(R, Smallest, Room).run();
  Chosen.LeastBytes = asSize(Least);
  return Chosen;
}

} // namespace memrewrite::runtime
