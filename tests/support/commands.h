#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "sombrero/io/files.h"
#include "support/process.h"

namespace sombrero::test {

/// Runs the program in a scratch folder that holds a circular binary.
class Commands : public testing::Test {
 protected:
  /// Splits a command line at spaces. A word that starts with @ names a file in the scratch folder.
  [[nodiscard]] std::vector<std::string> words(const std::string& line,
                                               std::vector<std::string> before = {}) const {
    before.push_back(sombrero_path());
    std::istringstream stream(line);
    for (std::string word; stream >> word;)
      before.push_back(word[0] == '@' ? scratch.path(word.substr(1)) : word);
    return before;
  }
  [[nodiscard]] Outcome run(const std::string& line) const { return Process(words(line)).wait(); }
  [[nodiscard]] nlohmann::json report(const std::string& line) const {
    const Outcome outcome = run(line + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }
  [[nodiscard]] std::string text_of(const std::string& name) const {
    return io::read_file(scratch.path(name));
  }

  Scratch scratch;
  std::string pair =
      scratch.write("pair.csv", "id,mass,x,y,z,vx,vy,vz\n70,4,1,0,0,0,1,0\n9,4,-1,0,0,0,-1,0\n");
};

}  // namespace sombrero::test
