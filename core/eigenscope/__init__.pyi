# The public interface. Type checkers read it, and `__init__.py` loads these names lazily.
from .clouds.curvature import estimate_curvature as estimate_curvature
from .consensus.circle import Circle as Circle
from .consensus.circle import fit_circle as fit_circle
from .consensus.fit import Fit as Fit
from .consensus.line import Line as Line
from .consensus.line import fit_line as fit_line
from .consensus.line import fit_lines as fit_lines
from .errors import EigenscopeError as EigenscopeError
from .errors import InputError as InputError
from .errors import NoModelError as NoModelError
from .subspace.pca import fit_pca as fit_pca
from .threads import set_threads as set_threads
from .vision.compression import compress_image as compress_image
