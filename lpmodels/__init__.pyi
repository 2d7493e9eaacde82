from .exceptions import ModelWarning as ModelWarning

__version__: str
from .datasets.loading import load_dataset as load_dataset
from .tables.reading import read_table as read_table
