#include "compute/gl/timing.h"

#include <algorithm>

namespace sombrero::gl {
namespace {

thread_local PassProfile* active_profile = nullptr;

}  // namespace

DeviceStopwatch::DeviceStopwatch() : start_(new_name(glGenQueries)), stop_(new_name(glGenQueries)) {}

double DeviceStopwatch::seconds() const {
  GLint64 started = 0;
  GLint64 stopped = 0;
  glGetQueryObjecti64v(start_.get(), GL_QUERY_RESULT, &started);
  glGetQueryObjecti64v(stop_.get(), GL_QUERY_RESULT, &stopped);
  return 1e-9 * static_cast<double>(stopped - started);
}

PassProfile::Pass::Pass(std::string_view label) {
  if (active_profile == nullptr) return;
  index_ = active_profile->passes_.size();
  active_profile->passes_.emplace_back(label, DeviceStopwatch()).second.start();
}

PassProfile::Pass::~Pass() {
  if (active_profile != nullptr) active_profile->passes_[index_].second.stop();
}

PassProfile::PassProfile() { active_profile = this; }

PassProfile::~PassProfile() { active_profile = nullptr; }

void PassProfile::note_visits(std::size_t particles) {
  if (active_profile != nullptr) active_profile->visits_ += particles;
}

std::vector<PassProfile::Row> PassProfile::rows() const {
  Fence().wait();
  std::vector<Row> totals;
  for (const auto& [label, watch] : passes_) {
    auto row = std::ranges::find(totals, label, &Row::label);
    if (row == totals.end()) row = totals.insert(row, Row{label});
    ++row->runs;
    row->seconds += watch.seconds();
  }
  return totals;
}

}  // namespace sombrero::gl
