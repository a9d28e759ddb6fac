"""The errors that Eigenscope raises on purpose. Their messages are written for users."""


class EigenscopeError(Exception):
    """Base of every error that the library raises on purpose."""


class InputError(EigenscopeError):
    """The input is unreadable or unusable; the message names the cause."""


class NoModelError(EigenscopeError):
    """The data support no reliable model; the message says why."""
