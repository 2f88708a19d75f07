"""The parts of a scene as objects. Each is a dict of its section's keys, validated on construction."""

import inspect
from typing import Any

from ._errors import InputError
from ._keys import Changes, Entry, describe_keys
from ._native import core


class _Part(Entry):
    _section = ""

    def __init__(self, **keys: Any) -> None:
        super().__init__(keys)
        Changes.of(self, f"{self._section}.").apply(core.Scene())

    def __init_subclass__(cls, section: str) -> None:
        cls._section = section
        cls.__module__ = "sombrero"
        cls.__doc__ = inspect.cleandoc(cls.__doc__ or "") + describe_keys(section)

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"this {type(self).__name__} was not given {name}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self.update(type(self)(**{name: value}))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.items())})"


class Galaxy(_Part, section="galaxy"):
    """A galaxy in equilibrium: `Galaxy(disc=Disc(mass=5e10), halo=Halo(mass=1e12), inclination=30)`."""


class Disc(_Part, section="galaxy.disc"):
    """A galaxy's exponential disc."""


class Bulge(_Part, section="galaxy.bulge"):
    """A galaxy's bulge, or by itself a star cluster or an elliptical galaxy."""


class Halo(_Part, section="galaxy.halo"):
    """A galaxy's dark halo."""


class GasDisc(_Part, section="galaxy.gas"):
    """A galaxy's gas disc. It feels hydrodynamic forces if the scene has a `gas_model`."""


class Body(_Part, section="body"):
    """A single mass."""


class Potential(_Part, section="potential"):
    """A smooth field: `Potential(kind="mw2014")`."""


def scene_of_parts(parts: list[Any]) -> dict[str, Any]:
    scene: dict[str, Any] = {}
    for part in parts:
        if not isinstance(part, Galaxy | Body | Potential):
            raise InputError(
                "a scene is a preset's name, a file, a dict, or Galaxy, Body and Potential objects, "
                f"not {type(part).__name__}; for arrays use Simulation.from_arrays"
            )
        scene.setdefault(part._section, []).append(part)
    return scene


def is_part(value: object) -> bool:
    return isinstance(value, _Part)
