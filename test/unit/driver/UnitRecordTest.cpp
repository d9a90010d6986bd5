#include "offloadcc/Image/Unit.h"
#include <gmock/gmock.h>

using namespace offloadcc;
using namespace testing;

namespace {

std::string errorOf(const std::string &Section) {
  return toString(splitUnitRecords(Section).takeError());
}

TEST(UnitRecord, SplitsWhatALinkerJoined) {
  std::string Section =
      makeUnitRecord("one") + makeUnitRecord("three") + makeUnitRecord("one");
  EXPECT_THAT(cantFail(splitUnitRecords(Section)), ElementsAre("one", "three"));
}

TEST(UnitRecord, RefusesAnotherVersion) {
  std::string Section = makeUnitRecord("one");
  Section[8] = 2;
  EXPECT_THAT(errorOf(Section), HasSubstr("format 2"));
}

TEST(UnitRecord, NoticesAnyDamage) {
  const std::string Record = makeUnitRecord("some bitcode");
  for (size_t I = 1; I < Record.size(); ++I) {
    EXPECT_THAT(errorOf(Record.substr(0, I)), HasSubstr("recompile")) << I;
    std::string Changed = Record + Record;
    Changed[I] ^= 1;
    EXPECT_THAT(errorOf(Changed), HasSubstr("recompile")) << I;
  }
}

} // namespace
