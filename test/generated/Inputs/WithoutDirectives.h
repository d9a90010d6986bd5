#ifndef OFFLOADCC_TEST_GENERATED_WITHOUTDIRECTIVES_H
#define OFFLOADCC_TEST_GENERATED_WITHOUTDIRECTIVES_H

#include <string>

inline std::string withoutDirectives(std::string Code) {
  for (size_t At; (At = Code.find("#pragma")) != std::string::npos;)
    Code.erase(At, Code.find('\n', At) + 1 - At);
  return Code;
}

#endif
