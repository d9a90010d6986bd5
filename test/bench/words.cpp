// A C++ program that is mostly host code, for the time that it takes to build.
#include <algorithm>
#include <iostream>
#include <map>
#include <regex>
#include <sstream>
#include <vector>

int main() {
  std::ostringstream text;
  text << std::cin.rdbuf();
  std::string all = text.str();
  std::regex word("[a-z]+");
  std::map<std::string, int> counts;
  for (std::sregex_iterator at(all.begin(), all.end(), word), end; at != end;
       ++at)
    ++counts[at->str()];
  std::vector<int> sorted;
  for (const auto &each : counts)
    sorted.push_back(each.second);
  std::sort(sorted.rbegin(), sorted.rend());

  int *by_rank = sorted.data(), n = sorted.size();
  long total = 0;
#pragma acc parallel loop copyin(by_rank[0 : n]) reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += by_rank[i] * (i + 1L);
  std::cout << total << '\n';
}
