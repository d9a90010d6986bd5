#include "offloadcc/Driver/CommandLine.h"
#include "offloadcc/Support/Warnings.h"
#include <gmock/gmock.h>

using namespace offloadcc;
using namespace testing;

namespace {

CommandLine parse(const std::vector<const char *> &Args,
                  const char *Name = "offloadcc") {
  return parseCommandLine(Name, Args);
}

TEST(CommandLine, LeavesClangsArgumentsAlone) {
  std::vector<const char *> Args = {
      "-c",     "a.c",        "-o",    "output",  "-MMD",   "-MF",  "a.d",
      "-MTa.o", "-mpopcnt",   "-x",    "c",       "-Wall",  "-w",   "-",
      "",       "-Wl,-z,now", "-ansi", "-target", "x86_64", "-oa.o"};
  EXPECT_THAT(parse(Args).Clang, ElementsAreArray(Args));
}

TEST(CommandLine, TakesNoValueForAFlag) {
  CommandLine Line = parse({"-o", "--lint", "-Xlinker", "-V", "-I", "-acc"});
  EXPECT_THAT(Line.Clang, SizeIs(6));
  EXPECT_EQ(Line.Goal, Task::Build);
  EXPECT_FALSE(Line.PrintsVersion);
}

TEST(CommandLine, ReadsIntelsFlagsInBothSpellings) {
  EXPECT_THAT(parse({"-openmp"}).Clang, ElementsAre("-fopenmp"));
  EXPECT_THAT(parse({"-qopenmp"}).Clang, ElementsAre("-fopenmp"));
  EXPECT_THAT(parse({"-xHost"}).Clang, ElementsAre("-march=native"));
  EXPECT_THAT(parse({"-opt-report=5", "-qopt-report-phase:offload", "-offload",
                     "-openmp-report2", "-vec-report3", "-wd1,2", "-ipo"})
                  .Clang,
              IsEmpty());
  EXPECT_EQ(parse({"-no-offload"}).Translation.Offload, OffloadMode::None);
  EXPECT_EQ(parse({"-qoffload=optional"}).Translation.Offload,
            OffloadMode::Optional);
  EXPECT_TRUE(
      parse({"-offload-attribute-target=mic"}).Translation.MarkEverything);
}

TEST(CommandLine, ReadsAValueFromTheNextWord) {
  EXPECT_THAT(parse({"-diag-disable", "10", "-opt-streaming-stores", "always",
                     "-fp-model", "strict", "-tp", "px", "a.c"})
                  .Clang,
              ElementsAre("-ffp-model=strict", "a.c"));
  EXPECT_THAT(parse({"-fp-model"}).Errors, ElementsAre(HasSubstr("a value")));
}

TEST(CommandLine, ReadsNvidiasSubOptions) {
  EXPECT_TRUE(parse({"-ta=tesla:cc70,managed"}).Translation.Managed);
  EXPECT_TRUE(parse({"-gpu=mem:managed"}).Translation.Managed);
  EXPECT_TRUE(parse({"-acc=multicore"}).Translation.Managed);
  EXPECT_FALSE(parse({"-gpu=cc80,nomanaged"}).Translation.Managed);
  EXPECT_FALSE(parse({"-acc=gpu,noautopar"}).Translation.AutoParallel);
  EXPECT_FALSE(parse({"-acc", "-noacc"}).Translation.OpenACC);
  EXPECT_TRUE(parse({"-Minfo=inline,accel"}).Translation.Info);
  EXPECT_FALSE(parse({"-Minfo=inline"}).Translation.Info);
}

TEST(CommandLine, KeepsWarningSwitchesInOrder) {
  CommandLine Line = parse(
      {"-Werror=offload-unknown-length", "-Wno-offload-host-symbol"}, "icc");
  EXPECT_EQ(severityOf(Warning::UnknownLength, Line.Translation.Warnings),
            Severity::Error);
  EXPECT_EQ(severityOf(Warning::PointerArray, Line.Translation.Warnings),
            Severity::Warning);
  EXPECT_EQ(severityOf(Warning::HostSymbol, Line.Translation.Warnings),
            Severity::Ignored);
}

TEST(CommandLine, OptimisesKernelsUnlessTheUserChose) {
  EXPECT_TRUE(parse({"a.c"}).OptimisesKernels);
  EXPECT_FALSE(parse({"-O0"}).OptimisesKernels);
  EXPECT_FALSE(parse({"-ggdb3"}).OptimisesKernels);
  EXPECT_THAT(parse({"a.c"}, "nvc").Clang, Contains("-O2"));
  EXPECT_THAT(parse({"-g"}, "icc").Clang, Not(Contains("-O2")));
}

} // namespace
