#include "Planning/ChunkPlan.h"

#include "Support/Failure.h"
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

using namespace memrewrite::runtime;

namespace {

/// Two arrays of 64 doubles a row.
ChunkRequest twoArrays(size_t Rows) {
  ChunkRequest R;
  R.Rows = Rows;
  R.Demands = {{"in", 8, 512}, {"out", 8, 512}};
  R.PreferredRows = 32768;
  R.PreferredDepth = 4;
  return R;
}

std::string refusalOf(const ChunkRequest &R) {
  try {
    planChunks(R);
  } catch (const Failure &Error) {
    return std::string(Error.Array) + ": " + Error.what();
  }
  return "accepted";
}

size_t heldBy(const ChunkRequest &R, const ChunkPlan &Plan) {
  size_t Bytes = 0;
  for (const Demand &D : R.Demands)
    Bytes += (D.FixedBytes + Plan.PerRun * D.RowBytes) *
             (D.PerSlot ? Plan.Depth : 1);
  return Bytes;
}

TEST(ChunkPlan, TakesThePreferredSizeWhereThereIsRoom) {
  const ChunkPlan Plan = planChunks(twoArrays(1000000));
  EXPECT_EQ(Plan.PerRun, 32768U);
  EXPECT_EQ(Plan.Depth, 4U);
}

TEST(ChunkPlan, AShortLoopIsOneChunkInOneSlot) {
  ChunkRequest R = twoArrays(100);
  R.Multiple = 64;
  EXPECT_EQ(planChunks(R).PerRun, 128U);
  EXPECT_EQ(planChunks(R).Depth, 1U);
}

TEST(ChunkPlan, ABudgetShrinksTheChunksBeforeTheDepth) {
  ChunkRequest R = twoArrays(1000000);
  R.Available = 4 * 1024 * 10;
  EXPECT_EQ(planChunks(R).PerRun, 10U);
  EXPECT_EQ(planChunks(R).Depth, 4U);
  R.Available = 2 * 1024;
  EXPECT_EQ(planChunks(R).PerRun, 1U);
  EXPECT_EQ(planChunks(R).Depth, 2U);
}

TEST(ChunkPlan, AFixedSizeGivesUpDepthAndThenFails) {
  ChunkRequest R = twoArrays(1000);
  R.PerRun = 100;
  R.Budgeted = true;
  R.Available = 100 * 1024;
  EXPECT_EQ(planChunks(R).PerRun, 100U);
  EXPECT_EQ(planChunks(R).Depth, 1U);
  --R.Available;
  EXPECT_TRUE(refusalOf(R).starts_with("in: chunks of 100 rows need"))
      << refusalOf(R);
}

TEST(ChunkPlan, ARefusalSaysThatAnArrayIsNotCut) {
  ChunkRequest R = twoArrays(1000);
  R.Available = 1000;
  EXPECT_EQ(refusalOf(R).find("not cut"), std::string::npos) << refusalOf(R);
  R.Demands.push_back({.Array = "table", .FixedBytes = 4096});
  EXPECT_NE(refusalOf(R).find("for this array, which is not cut into chunks"),
            std::string::npos)
      << refusalOf(R);
}

TEST(ChunkPlan, AChunkStaysWithinAnIntsRange) {
  ChunkRequest R;
  R.Rows = size_t{1} << 40;
  R.Demands = {{"bytes", 1, 3}};
  const size_t Elements = planChunks(R).PerRun * 3;
  EXPECT_LE(Elements, size_t{INT32_MAX});
  EXPECT_GT(Elements, size_t{INT32_MAX} - 3 * RoundRows);
}

TEST(ChunkPlan, SizesThatOverflowAreRefused) {
  ChunkRequest R = twoArrays(10);
  R.PerRun = size_t{1} << 60;
  EXPECT_NE(refusalOf(R).find("overflows"), std::string::npos);
}

TEST(ChunkPlan, CheckingGivesSeveralChunksAndAShortLastOne) {
  for (size_t Rows = 3; Rows < 400; ++Rows) {
    ChunkRequest R = twoArrays(Rows);
    R.Checking = true;
    const size_t PerRun = planChunks(R).PerRun;
    EXPECT_LT(PerRun, Rows);
    EXPECT_NE(Rows % PerRun, 0U) << Rows;
  }
}

TEST(ChunkPlan, KeepsEveryLimitAndFailsOnlyIfNoChunkFits) {
  std::mt19937_64 Random(1);
  auto UpTo = [&](size_t Bits) {
    return 1 + Random() % (size_t{1} << Random() % Bits);
  };
  size_t Planned = 0;
  for (int Draw = 0; Draw < 20000; ++Draw) {
    ChunkRequest R;
    R.Rows = UpTo(30);
    R.Multiple = UpTo(8);
    R.Available = UpTo(34);
    R.LargestAllocation = UpTo(32);
    R.PreferredRows = UpTo(20);
    R.PreferredDepth = 1 + Random() % 4;
    R.UsefulRows = UpTo(6);
    R.Wrapping = Random() % 2;
    for (size_t K = Random() % 4; K < 4; ++K)
      R.Demands.push_back({"a", 4, 4 * UpTo(8), 4 * UpTo(10), K % 2 == 0});
    auto Fits = [&](const ChunkPlan &Plan) {
      return heldBy(R, Plan) <= R.Available &&
             std::ranges::all_of(R.Demands, [&](const Demand &D) {
               return D.FixedBytes + Plan.PerRun * D.RowBytes <=
                      R.LargestAllocation;
             });
    };
    if (!Fits({R.Multiple, 1})) {
      ASSERT_THROW(planChunks(R), Failure) << Draw;
      continue;
    }
    const ChunkPlan Plan = planChunks(R);
    ASSERT_TRUE(Plan.PerRun > 0 && Plan.PerRun % R.Multiple == 0) << Draw;
    ASSERT_TRUE(Plan.Depth > 0 && Plan.Depth <= R.PreferredDepth) << Draw;
    ASSERT_TRUE(Fits(Plan)) << Draw;
    ++Planned;
  }
  EXPECT_GT(Planned, 2000U);
}

} // namespace
