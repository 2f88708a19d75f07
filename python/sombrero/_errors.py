class InputError(ValueError):
    """Invalid input. The message says where the error is and how to fix it."""


class Failure(RuntimeError):
    """Any other failure: no OpenGL driver, a full disk, a lost GPU."""


class Diverged(Failure):
    """The state became infinite or NaN. The simulation has been restored to its last finite state."""


class SombreroWarning(UserWarning):
    """A result may be wrong."""


for _kind in (InputError, Failure, Diverged, SombreroWarning):
    _kind.__module__ = "sombrero"
