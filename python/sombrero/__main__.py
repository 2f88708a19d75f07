"""The `sombrero` command."""

import os
import sys

from ._programs import PROGRAM, program_environment


def main() -> None:
    os.execve(PROGRAM, ["sombrero", *sys.argv[1:]], program_environment())


if __name__ == "__main__":
    main()
