// Random choices that are the same with every standard library.
#ifndef OFFLOADCC_TEST_DIFFERENTIAL_RANDOM_H
#define OFFLOADCC_TEST_DIFFERENTIAL_RANDOM_H

#include <random>
#include <string>
#include <vector>

namespace differential {

class Random {
public:
  explicit Random(unsigned long Seed) : Engine(Seed) {}

  unsigned below(std::size_t Limit) { return Engine() % Limit; }
  bool oneIn(unsigned Count) { return below(Count) == 0; }
  template <typename T = std::string> T pick(const std::vector<T> &Choices) {
    return Choices[below(Choices.size())];
  }

private:
  std::mt19937_64 Engine;
};

} // namespace differential

#endif
