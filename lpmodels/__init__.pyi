from .exceptions import ModelWarning as ModelWarning

__version__: str
