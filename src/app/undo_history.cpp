#include "app/undo_history.h"

#include <set>

namespace sombrero::app {
namespace {

bool differs_beyond_camera(const Scene& one, Scene other) {
  other.view = other.view.with_camera_of(one.view);
  return one != other;
}

}  // namespace

UndoHistory::Step UndoHistory::step_for_now() const {
  return {editor_.state(), !status_.dark_matter_removed, status_.subject.identities->size(),
          status_.timeline_bytes};
}

void UndoHistory::watch() {
  if (editor_.is_waiting() || !status_.subject.positions) return;
  Step now = step_for_now();
  if (!std::exchange(is_returning_, false) && present_ &&
      (now.state.run != present_->state.run || now.has_dark_matter != present_->has_dark_matter ||
       differs_beyond_camera(now.state.input.scene, present_->state.input.scene))) {
    if (editor_.has_unsent_edit()) return;
    record(*std::exchange(present_, now));
  }
  present_ = std::move(now);
}

void UndoHistory::before_tool() {
  if (!present_ || editor_.is_waiting()) return;
  Step step = *present_;
  step.saved = std::make_shared<studio::Session::SavedState>();
  runner_.post([saved = step.saved](studio::Session& session, Progress&) { *saved = session.saved_state(); },
               false);
  record(std::move(step));
  editor_.notice_tool();
}

void UndoHistory::drop_previews() {
  if (present_ && std::exchange(previewed_run_, status_.run) != status_.run) trim();
}

void UndoHistory::record(Step step) {
  past_.push_front(std::move(step));
  future_.clear();
  trim();
}

void UndoHistory::trim() {
  constexpr std::size_t kMaxSteps = 100;
  constexpr std::size_t kMaxEarlierRuns = 5;
  constexpr std::size_t kMaxBytes = std::size_t{1} << 30;
  constexpr std::size_t kRunBytes = 400, kSavedStateBytes = 100;  // per particle, as upper estimates
  std::set<int> runs = {editor_.state().run};
  std::size_t bytes = 0;
  std::size_t kept = 0;
  for (const Step& step : past_) {
    const bool is_another_run = !runs.contains(step.state.run);
    if (is_another_run) bytes += kRunBytes * step.particles + step.timeline_bytes;
    if (step.saved) bytes += kSavedStateBytes * step.particles;
    if (kept > 0 &&
        (kept == kMaxSteps || bytes > kMaxBytes || (is_another_run && runs.size() > kMaxEarlierRuns)))
      break;
    runs.insert(step.state.run);
    ++kept;
  }
  past_.resize(kept);
  if (present_) runs.insert(present_->state.run);
  for (const Step& step : future_) runs.insert(step.state.run);
  runner_.keep_only(std::move(runs));
}

void UndoHistory::undo() {
  if (present_ && is_pending()) {
    editor_.return_to(present_->state);
    is_returning_ = true;
  } else {
    move_one_step(past_, future_);
  }
}

void UndoHistory::redo() {
  if (can_redo()) move_one_step(future_, past_);
}

void UndoHistory::move_one_step(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty() || !present_) return;
  Step step = std::move(from.front());
  from.pop_front();
  View& view = step.state.input.scene.view;
  if (step.state.run == present_->state.run) view = view.with_camera_of(editor_.view());
  editor_.return_to(step.state);
  // The state being left replaces the state being restored, so that this move can be reversed.
  present_->saved = std::exchange(step.saved, nullptr);
  runner_.post([saved = present_->saved, dark = step.has_dark_matter](studio::Session& session, Progress&) {
    if (saved) {
      studio::Session::SavedState left = session.saved_state();
      session.go_back_to(*saved);
      *saved = std::move(left);
    }
    session.set_dark_matter(dark);
  });
  to.push_front(*std::exchange(present_, std::move(step)));
  is_returning_ = true;
}

}  // namespace sombrero::app
