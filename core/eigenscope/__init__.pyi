# The public interface. Type checkers read it, and `__init__.py` loads these names lazily.
from .errors import EigenscopeError as EigenscopeError
from .errors import InputError as InputError
from .errors import NoModelError as NoModelError
from .threads import set_threads as set_threads
