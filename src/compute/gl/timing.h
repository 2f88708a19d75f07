#pragma once

// Times GPU work with timestamp queries, which do not stall the device.

#include <optional>
#include <string>
#include <vector>

#include "compute/gl/handles.h"

namespace sombrero::gl {

class DeviceStopwatch {
 public:
  DeviceStopwatch();

  void start() const { glQueryCounter(start_.get(), GL_TIMESTAMP); }
  void stop() const { glQueryCounter(stop_.get(), GL_TIMESTAMP); }
  /// The duration of the work submitted between start() and stop(). Blocks until that work is done.
  [[nodiscard]] double seconds() const;

 private:
  Handle<GLuint, destroy_query> start_, stop_;
};

/// While a profile exists, each labelled pass on its thread is timed.
class PassProfile {
 public:
  struct Row {
    std::string label;
    int runs = 0;
    double seconds = 0;
  };

  /// Times the work submitted during its lifetime.
  class Pass {
   public:
    explicit Pass(std::string_view label);
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass();

   private:
    std::size_t index_ = 0;
  };

  PassProfile();
  PassProfile(const PassProfile&) = delete;
  PassProfile& operator=(const PassProfile&) = delete;
  ~PassProfile();

  /// Solvers call this to record how many particles a pass has read or written.
  static void note_visits(std::size_t particles);

  /// Totals by label, in the order of first use. Waits for the device.
  [[nodiscard]] std::vector<Row> rows() const;
  [[nodiscard]] std::size_t visits() const { return visits_; }

 private:
  std::vector<std::pair<std::string, DeviceStopwatch>> passes_;
  std::size_t visits_ = 0;
};

}  // namespace sombrero::gl
