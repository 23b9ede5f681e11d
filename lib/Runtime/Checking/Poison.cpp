#include "Checking/Poison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace memrewrite::runtime {

/// So many bytes equal the poison by chance once in 2^40.
constexpr size_t TellingBytes = 5;

static uint64_t mixed(uint64_t Place) {
  uint64_t Bits = (Place + 1) * 0x9E3779B97F4A7C15;
  return (Bits ^ (Bits >> 29)) * 0xD6E8FEB86659FD93;
}

/// Any one value of a small type is a likely result, so there each place has
/// its own.
static char poisonAt(size_t Offset, size_t Element) {
  if (Element < 4)
    return static_cast<char>(mixed(Offset) >> 56);
  // A quiet NaN, as a float and as either half of a double.
  uint32_t Word = 0x7FFDA5C3;
  if (Element == 4)
    Word = 0x7FC00000 | (1 + mixed(Offset / 4) % 0x3FFFFD);
  return reinterpret_cast<const char *>(&Word)[Offset % Element % sizeof Word];
}

void poison(std::span<char> Image, size_t Element) {
  for (size_t At = 0; At < Image.size(); ++At)
    Image[At] = poisonAt(At, Element);
}

template <typename Visitor>
static void forEachRunOfRow(const Use &U, size_t Row, Visitor Visit) {
  const Index Start = with({}, U.Axis, Row);
  const mr_box Box =
      boxBetween(U.OnDevice, Start, U.OnDevice, Start, U.rowsOf(0, 1).Count);
  forEachRun(Box, 0, bytesIn(Box),
             [&](size_t, size_t At, size_t Bytes) { Visit(At, Bytes); });
}

std::optional<size_t> findUnwrittenRow(const Use &U, RowRange Rows,
                                       std::span<const char> Image) {
  // One float that is left out is the usual mistake, and worth odds of 2^-32.
  const size_t TellingStreak =
      U.Element >= 4 ? 1 : divideUp(TellingBytes, U.Element);
  size_t Elements = 0, Matches = 0, Streak = 0, StreakRow = 0;
  std::optional<size_t> FirstMatch, FirstStreak;
  for (size_t Row = Rows.First; Row < Rows.End && !FirstStreak; ++Row)
    forEachRunOfRow(U, Row, [&](size_t Start, size_t Bytes) {
      for (size_t At = Start; At < Start + Bytes; At += U.Element, ++Elements) {
        size_t Equal = 0;
        while (Equal < U.Element &&
               Image[At + Equal] == poisonAt(At + Equal, U.Element))
          ++Equal;
        if (Equal < U.Element) {
          Streak = 0;
          continue;
        }
        ++Matches;
        FirstMatch = FirstMatch.value_or(Row);
        StreakRow = Streak++ ? StreakRow : Row;
        if (Streak >= TellingStreak)
          FirstStreak = FirstStreak.value_or(StreakRow);
      }
    });
  if (FirstStreak || !Matches)
    return FirstStreak;

  // Scattered small elements count only if chance cannot explain so many.
  double Expected = std::ldexp(static_cast<double>(Elements),
                               -8 * static_cast<int>(U.Element));
  auto Seen = static_cast<double>(Matches);
  double Surprise = Seen * std::log(Seen / Expected) - Seen + Expected;
  return Seen > Expected && Surprise > 8 * TellingBytes * std::log(2.0)
             ? FirstMatch
             : std::nullopt;
}

std::optional<size_t> findChangedRow(const Use &U, RowRange Rows,
                                     std::span<const char> Before,
                                     std::span<const char> After) {
  if (std::equal(Before.begin(), Before.end(), After.begin()))
    return std::nullopt;
  for (size_t Row = Rows.First; Row < Rows.End; ++Row) {
    bool Changed = false;
    forEachRunOfRow(U, Row, [&](size_t At, size_t Bytes) {
      Changed |= memcmp(&Before[At], &After[At], Bytes) != 0;
    });
    if (Changed)
      return Row;
  }
  return std::nullopt;
}

} // namespace memrewrite::runtime
