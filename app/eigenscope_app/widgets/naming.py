"""Object names: how styles, saved layouts, lessons and tests find a widget."""

from typing import TypeVar

from PySide6.QtCore import QObject

T = TypeVar("T", bound=QObject)


def named(name: str, thing: T) -> T:
    thing.setObjectName(name)
    return thing
