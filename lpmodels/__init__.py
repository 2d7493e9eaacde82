"""Interpretable models learned by mathematical programming.

The public API is the names in ``__init__.pyi``, each imported on first use. Submodules are private.
"""

import lazy_loader as _lazy

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
