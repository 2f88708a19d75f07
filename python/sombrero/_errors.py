class InputError(ValueError):
    """A fault in what was given. The message names the place and the fix."""


class Failure(RuntimeError):
    """Any other failure: no OpenGL driver, a full disk, a lost GPU."""


class Diverged(Failure):
    """The state stopped being finite. The simulation has gone back to the last one that was."""


class SombreroWarning(UserWarning):
    """A result may be wrong."""


for _kind in (InputError, Failure, Diverged, SombreroWarning):
    _kind.__module__ = "sombrero"
