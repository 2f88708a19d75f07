#include "app/x_client.h"

#include <array>
#include <memory>

#include "sombrero/core/errors.h"
#include "support/process.h"

// Xlib comes last, since its macros redefine many common words.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace sombrero::test {
namespace {

using Connection = std::unique_ptr<Display, int (*)(Display*)>;

Connection connect(const std::string& display) {
  Connection connection(XOpenDisplay(display.c_str()), XCloseDisplay);
  if (!connection) throw Failure("no display at {}", display);
  return connection;
}

void set_text(Display* x, Window window, Atom property, Atom type, const std::string& text) {
  XChangeProperty(x, window, property, type, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
}

}  // namespace

void drop_file(const std::string& display, unsigned long window, const std::string& path) {
  const Connection connection = connect(display);
  Display* const x = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(x, name, False); };
  const Window source = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(x, atom("XdndSelection"), source, CurrentTime);
  const auto send = [&](const char* message, long second, long third) {
    XEvent event{.xclient = {.type = ClientMessage,
                             .window = window,
                             .message_type = atom(message),
                             .format = 32,
                             .data = {.l = {static_cast<long>(source), second, third}}}};
    XSendEvent(x, window, False, NoEventMask, &event);
  };
  constexpr long kVersion = 5;
  send("XdndEnter", kVersion << 24, static_cast<long>(atom("text/uri-list")));
  send("XdndDrop", 0, CurrentTime);

  XEvent event{};
  if (!eventually([&] { return XCheckTypedEvent(x, SelectionRequest, &event) == True; }))
    throw Failure("the window did not take the drop");
  const XSelectionRequestEvent request = event.xselectionrequest;
  set_text(x, window, request.property, request.target, "file://" + path + "\r\n");
  event.xselection = {.type = SelectionNotify,
                      .requestor = window,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property,
                      .time = request.time};
  XSendEvent(x, window, False, NoEventMask, &event);
  // The window answers the source, which must still be there.
  eventually([&] { return XCheckTypedEvent(x, ClientMessage, &event) == True; });
}

void set_minimised(const std::string& display, unsigned long window, bool minimised) {
  const Connection x = connect(display);
  const Atom property = XInternAtom(x.get(), "WM_STATE", False);
  const std::array<long, 2> state = {minimised ? IconicState : NormalState, 0};
  XChangeProperty(x.get(), window, property, property, 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(state.data()), 2);
  minimised ? XUnmapWindow(x.get(), window) : XMapWindow(x.get(), window);
}

void ask_to_close(const std::string& display, unsigned long window) {
  const Connection x = connect(display);
  const auto message = static_cast<long>(XInternAtom(x.get(), "WM_DELETE_WINDOW", False));
  XEvent event{.xclient = {.type = ClientMessage,
                           .window = window,
                           .message_type = XInternAtom(x.get(), "WM_PROTOCOLS", False),
                           .format = 32,
                           .data = {.l = {message}}}};
  XSendEvent(x.get(), window, False, NoEventMask, &event);
}

void set_dpi(const std::string& display, int dpi) {
  const Connection x = connect(display);
  set_text(x.get(), DefaultRootWindow(x.get()), XA_RESOURCE_MANAGER, XA_STRING,
           fmt::format("Xft.dpi:\t{}\n", dpi));
}

}  // namespace sombrero::test
