# The public interface. Type checkers read it, and `__init__.py` loads these names lazily.
from .errors import EigenscopeError as EigenscopeError
from .errors import InputError as InputError
from .errors import NoModelError as NoModelError
from .subspace.pca import fit_pca as fit_pca
from .threads import set_threads as set_threads
