#include "Directives.h"
#include "core/Trace.h"
#include "intel/offload.h"
#include "openacc.h"
#include <fstream>
#include <unistd.h>

namespace offloadcc::test {
namespace {

void runTwice(int Queue) {
  int A[100] = {};
  Acc Directive{.Items = {array(InOut, A).named("x[0:n]")}, .Queue = Queue};
  Directive.Site =
      keep(offloadcc_site{OFFLOADCC_ABI_VERSION, 12, "a \"b\".c", "scale"});
  for (int Round = 0; Round < 2; ++Round)
    Directive.run(Kernel([] {}));
  acc_wait_all();
}

TEST(Reports, NotifyPrintsTheChosenEvents) {
  EXPECT_IN_NEW_PROCESS(
      "^upload CPU data  file=a \"b\".c function=scale line=12 device=0 "
      "threadid=1 variable=x\\[0:n\\] bytes=400\nlaunch CPU kernel .* "
      "num_gangs=1 .*\ndownload CPU data",
      {
        setenv("PGI_ACC_NOTIFY", "3", true);
        runTwice(acc_async_sync);
      });
}

TEST(Reports, TimeSumsByLine) {
  EXPECT_IN_NEW_PROCESS(
      "Accelerator Kernel Timing data\n.*scale  cpu device 0"
      ".*12: compute region reached 2 times\n"
      " *12: kernel launched 2 times\n"
      ".*12: data copyin transfers: 2\n.*bytes: total=800 avg=400\n",
      {
        setenv("NV_ACC_TIME", "1", true);
        runTwice(1);
      });
}

TEST(Reports, TheTraceIsWholeWhileTheProgramRuns) {
  EXPECT_IN_NEW_PROCESS("", {
    std::string Stem = testing::TempDir() + "offloadcc-trace-";
    setenv("OFFLOADCC_TRACE", (Stem + "%p").c_str(), true);
    runTwice(5);
    std::string Path = Stem + std::to_string(getpid());
    std::ifstream File(Path);
    std::string Text(std::istreambuf_iterator<char>(File), {});
    std::remove(Path.c_str());
    EXPECT_THAT(Text, testing::HasSubstr(R"("name":"queue 5")"));
    EXPECT_THAT(Text, testing::HasSubstr(
                          R"("name":"upload x[0:n]","args":{"file":"a \u0022b)"
                          R"(\u0022.c","line":12,"function":"scale")"));
    EXPECT_THAT(Text, testing::EndsWith("}\n]}\n"));
  });
  EXPECT_MISUSE((setenv("OFFLOADCC_TRACE", "/dev/null/x", true), runTwice(1)),
                "cannot write the OFFLOADCC_TRACE file '/dev/null/x'");
}

TEST(Reports, JsonKeepsUtf8AndRepairsLatin1) {
  EXPECT_EQ(rt::quoteJson("数\\\n\xe9t\xed\xa0\x80"),
            R"("数\u005c\u000a\u00e9t\u00ed\u00a0\u0080")");
}

TEST(Reports, OffloadReportHasIntelsLayout) {
  EXPECT_IN_NEW_PROCESS(
      "\\[Offload\\] \\[MIC 0\\] \\[File\\] {20}user.c\n"
      ".*\\[Tag\\] {21}Tag 0\nregion\n"
      "\\[Offload\\] \\[HOST\\]  \\[Tag 0\\] \\[CPU Time\\] {8}0\\.[0-9]{6}"
      "\\(seconds\\)\n.*\\[CPU->MIC Data\\]   32 \\(bytes\\)\n"
      ".*\\[MIC->CPU Data\\]   4 \\(bytes\\)\n\n$",
      {
        setenv("OFFLOAD_REPORT", "2", true);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        int A[8] = {}, N = 0;
        Leo{Frame(), {array(In, A), object(Out, N)}}.run(
            Kernel([] { std::puts("region"); }));
        _Offload_report(0);
        Leo{Frame()}.transfer();
      });
}

} // namespace
} // namespace offloadcc::test
